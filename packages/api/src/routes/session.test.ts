import { createTestStore } from '@capstan/store/testing/store';
import { expect, test } from 'vitest';
import { bootstrapAdmin, signInLink } from '../bootstrap.ts';
import { createSignInLink, invite, listAudit, listInvitations, revokeInvitation } from '../contract/people.ts';
import {
  acceptInvitation,
  getMe,
  readInvitation,
  setPassword,
  signIn,
  signOut,
  updateMe,
} from '../contract/session.ts';
import { createTestApi, TEST_URL } from '../testing/api.ts';
import { openBrowser } from '../testing/browser.ts';

const password = 'correct horse battery';
const email = 'new@example.com';
const tokenIn = (url: string) => ({ token: new URL(url).searchParams.get('token')! });

async function withInvitedPerson() {
  const world = await createTestApi();
  const params = tokenIn((await world.as('admin')(invite, { body: { email, roles: ['gatekeeper', 'lead'] } })).url);
  const browser = openBrowser(world.app);
  await browser.api(acceptInvitation, { params, body: { name: 'Newcomer', password } });
  return { ...world, browser, params };
}

test('commands that start together make one admin, and a good token is kept', async () => {
  const store = await createTestStore();
  const [{ token }] = await Promise.all([bootstrapAdmin(store), bootstrapAdmin(store), bootstrapAdmin(store)]);
  expect(await store.db.person.count()).toBe(1);
  expect(await bootstrapAdmin(store, { token })).toEqual({ token });
  await store.db.apiToken.deleteMany();
  expect((await bootstrapAdmin(store, { token })).token).not.toBe(token);
});

test('a sign-in link works once, for a day, and a glance at it does not spend it', async () => {
  const { app, store, log } = await createTestApi();
  const link = await signInLink(store, TEST_URL);
  await app.request(link, { method: 'HEAD' });
  await app.request(link, { headers: { 'user-agent': 'Slackbot-LinkExpanding 1.0' } });
  const [first, second] = [openBrowser(app), openBrowser(app)];
  const response = await first.visit(link);
  expect(response.headers.get('location')).toBe('/');
  expect(response.headers.get('set-cookie')).toMatch(/HttpOnly.*SameSite=Lax/i);
  expect(await first.api(getMe)).toMatchObject({ name: 'admin', roles: ['admin'], hasPassword: false });
  expect((await second.visit(link)).headers.get('location')).toBe('/sign-in?link=expired');

  const stale = await signInLink(store, TEST_URL);
  await store.db.verification.updateMany({ data: { expiresAt: new Date(0) } });
  await second.visit(stale);
  await expect(second.api(getMe)).rejects.toMatchObject({ status: 401 });
  expect(log.join('')).not.toContain(tokenIn(link).token);
});

test('an invited person sets a password, and the invitation is then spent', async () => {
  const { app, as, browser, params, store, log } = await withInvitedPerson();
  expect(await browser.api(getMe)).toMatchObject({ email, roles: ['lead', 'gatekeeper'], hasPassword: true });
  await expect(browser.api(readInvitation, { params })).rejects.toMatchObject({ status: 404 });
  await expect(as('admin')(invite, { body: { email, roles: ['lead'] } })).rejects.toMatchObject({ status: 409 });

  const thief = openBrowser(app);
  for (const [name, value] of browser.cookies) thief.cookies.set(name, value);
  await browser.api(signOut);
  await expect(thief.api(getMe)).rejects.toMatchObject({ status: 401 });
  await browser.api(signIn, { body: { email: ' New@Example.com ', password } });
  expect((await browser.api(getMe)).name).toBe('Newcomer');

  const { items } = await as('admin')(listAudit);
  expect(items.map(({ actor, action }) => `${actor}: ${action}`)).toEqual([
    'Newcomer: Sign in with a password',
    'Newcomer: Accept an invitation',
    'admin: Invite a person',
  ]);
  const kept = JSON.stringify([items, log, await store.db.account.findMany()]);
  for (const secret of [password, params.token]) expect(kept).not.toContain(secret);
});

test('a revoked, replaced or expired invitation lets nobody in', async () => {
  const { app, as, store } = await createTestApi();
  const send = (to: string) => as('admin')(invite, { body: { email: to, roles: ['lead'] } });
  const expired = await send('a@example.com');
  await store.db.invitation.updateMany({ data: { expiresAt: new Date(0) } });
  const [replaced, revoked] = [await send('b@example.com'), await send('b@example.com')];
  expect((await as('admin')(listInvitations)).items.map(({ email }) => email)).toEqual(['b@example.com']);
  await as('admin')(revokeInvitation, { params: { id: revoked.id } });
  for (const { url } of [expired, replaced, revoked]) {
    const accepting = openBrowser(app).api(acceptInvitation, { params: tokenIn(url), body: { name: 'x', password } });
    await expect(accepting).rejects.toMatchObject({ status: 404 });
  }
});

test('the eleventh guess at a password is refused, right or wrong', async () => {
  const { app } = await withInvitedPerson();
  const guess = async (password: string) =>
    app.request('/api/auth/sign-in', { method: 'POST', body: JSON.stringify({ email, password }) });
  const guesses = await Promise.all(Array.from({ length: 10 }, (_, i) => guess(`wrong ${i}`)));
  expect(new Set(guesses.map(({ status }) => status))).toEqual(new Set([401]));
  const refused = await guess(password);
  expect([refused.status, Number(refused.headers.get('retry-after')) > 0]).toEqual([429, true]);
  expect((await refused.json()).error.message).toMatch(/10 wrong passwords in 15 minutes/);
});

test('an old session needs the current password to change it; a sign-in link is the way round', async () => {
  const { app, as, browser, store } = await withInvitedPerson();
  await store.db.session.updateMany({ data: { createdAt: new Date(0) } });
  const body = { password: 'another long password' };
  await expect(browser.api(setPassword, { body })).rejects.toThrow(/current password/);
  await browser.api(setPassword, { body: { ...body, current: password } });

  const { url } = await as('admin')(createSignInLink, { params: { id: (await browser.api(getMe)).id } });
  const rescued = openBrowser(app);
  await rescued.visit(url);
  await rescued.api(setPassword, { body: { password } });
  await expect(browser.api(getMe)).rejects.toMatchObject({ status: 401 });
  await expect(rescued.api(updateMe, { body: { email: 'lead@example.com' } })).rejects.toMatchObject({ status: 409 });
  await rescued.api(updateMe, { body: { email: 'moved@example.com' } });
  await browser.api(signIn, { body: { email: 'moved@example.com', password } });
});

test('a cookie counts only on requests from our own pages', async () => {
  const { browser } = await withInvitedPerson();
  const cases = [
    [{ origin: TEST_URL }, 200],
    [{ origin: 'https://proxy.example', 'sec-fetch-site': 'same-origin' }, 200],
    [{ origin: 'http://localhost:4001' }, 403],
    [{ origin: 'http://localhost:4001', 'sec-fetch-site': 'same-site' }, 403],
    [{ 'sec-fetch-site': 'cross-site' }, 403],
    [{ origin: 'https://elsewhere.example' }, 403],
    [{ origin: 'null' }, 403],
  ] as const;
  for (const [headers, status] of cases) {
    for (const request of [{ method: 'PATCH', body: '{}' }, { method: 'GET' }]) {
      const response = await browser.visit(`${TEST_URL}/api/v1/me`, { ...request, headers });
      expect(response.status, JSON.stringify(headers)).toBe(status);
    }
  }
  const headers = { origin: 'http://localhost:4001' };
  expect((await browser.visit(`${TEST_URL}/api/auth/sign-out`, { method: 'POST', headers })).status).toBe(403);
});
