import { createHmac } from 'node:crypto';
import { NEW_TICKET } from '@capstan/core';
import { startGitHub } from '@capstan/forge/testing/github';
import { createTickets, loadTicket, putSecret, registerRepository, secretNames } from '@capstan/store';
import { saveConnection } from '@capstan/store/forge/connections';
import examples from '@octokit/webhooks-examples';
import { expect, test } from 'vitest';
import { askForChanges, connectForge, createWebhookSecret, disconnectForge, getForge } from '../contract/forge.ts';
import { createTestApi } from '../testing/api.ts';

const params = { id: '1' };

test('a connection is stored only once its check passes, and no answer or record holds the secret', async () => {
  const [{ store, as, log }, github] = await Promise.all([createTestApi(), startGitHub()]);
  await registerRepository(store, github.address);
  const wrong = { ...github.app, privateKey: 'not a key' };
  await expect(as('admin')(connectForge, { params, body: { app: wrong } })).rejects.toMatchObject({ status: 400 });
  expect(await as('lead')(getForge, { params })).toMatchObject({ connection: null, suggestedUrl: github.url });

  const view = await as('admin')(connectForge, { params, body: { app: github.app } });
  expect(view.connection).toMatchObject({ kind: 'github', account: 'capstan[bot]', app: true, webhook: false });
  const audit = await store.db.$queryRaw`SELECT a::text FROM audit_entries a`;
  expect(JSON.stringify([view, log, audit])).not.toContain('PRIVATE KEY');
  expect(await as('admin')(disconnectForge, { params })).toMatchObject({ connection: null });
});

test("git's token is not offered to a forge on another host", async () => {
  const [{ store, as }, github] = await Promise.all([createTestApi(), startGitHub()]);
  const { id } = await registerRepository(store, 'https://code.example.com/owner/shop');
  await putSecret(store, secretNames.git(id), { token: 'for-git' });
  await expect(as('admin')(connectForge, { params, body: { url: github.url } })).rejects.toThrow('Give a token');
  expect(github.received).toEqual([]);
});

async function webhook() {
  const { store, as, app } = await createTestApi();
  const { id } = await registerRepository(store, 'https://github.com/owner/shop');
  await saveConnection(store, id, {
    kind: 'github',
    url: 'https://github.com',
    owner: 'owner',
    name: 'shop',
    secret: { token: 't' },
  });
  const { url, secret } = await as('admin')(createWebhookSecret, { params });
  const later = new Date(Date.now() + 3_600_000);

  return async (event, payload, key = secret) => {
    await store.db.watch.updateMany({ data: { dueAt: later } });
    const body = typeof payload === 'string' ? payload : JSON.stringify(payload);
    const signature = key && `sha256=${createHmac('sha256', key).update(body).digest('hex')}`;
    const headers = { 'x-github-event': event, 'x-hub-signature-256': signature };
    const { status } = await app.request(url, { method: 'POST', body, headers });
    expect(await store.db.ticket.count()).toBe(0);
    return { status, polls: (await store.db.watch.findFirstOrThrow()).dueAt < later };
  };
}

const examplesOf = (event) => examples.find(({ name }) => name === event).examples;

test("GitHub's own examples bring a poll forward when they concern Capstan, and do nothing else", async () => {
  const deliver = await webhook();
  const labelled = examplesOf('issues').find(({ action }) => action === 'labeled');
  const ours = { ...labelled, issue: { ...labelled.issue, labels: [{ name: 'Capstan' }] } };
  const onOurBranch = ([example]) => ({ ...example, pull_request: { head: { ref: 'capstan/1-discount' } } });
  const news = [
    ['issues', ours],
    ['issues', `payload=${encodeURIComponent(JSON.stringify(ours))}`],
    ['pull_request', onOurBranch(examplesOf('pull_request'))],
    ['pull_request_review', onOurBranch(examplesOf('pull_request_review'))],
    ['check_run', examplesOf('check_run').find(({ action }) => action === 'completed')],
    ['status', { ...examplesOf('status')[0], state: 'failure' }],
    ['push', examplesOf('push').find(({ ref }) => ref.startsWith('refs/heads/'))],
  ];
  for (const [event, payload] of news)
    expect(await deliver(event, payload), event).toEqual({ status: 200, polls: true });

  for (const event of ['issue_comment', 'issues', 'pull_request', 'ping', 'star']) {
    for (const payload of examplesOf(event))
      expect(await deliver(event, payload), event).toEqual({ status: 200, polls: false });
  }
  expect(await deliver('issues', 'no JSON')).toEqual({ status: 200, polls: false });
  for (const key of ['another secret', ''])
    expect(await deliver('issues', ours, key)).toEqual({ status: 401, polls: false });
});

test('asking for changes starts one rework, however often it is sent', async () => {
  const { store, as } = await createTestApi();
  const { id: repositoryId } = await registerRepository(store, '/srv/shop');
  await createTickets(store, [{ repositoryId, title: 'Discount' }], 'lead');
  const ask = () => as('gatekeeper')(askForChanges, { params, body: { note: 'Name the unit.' } });
  await expect(ask()).rejects.toMatchObject({ status: 409, message: 'The ticket has no pull request yet.' });

  const state = {
    ...NEW_TICKET,
    status: 'pr_open',
    phase: 'follow',
    pullRequest: { url: null, number: null, commit: 'abc' },
  };
  await store.db.ticket.updateMany({ data: { state, status: 'pr_open' } });
  await Promise.all([ask(), ask()]);
  expect((await loadTicket(store, 1)).state).toMatchObject({
    status: 'queued',
    requests: [],
    codeLoop: { blockers: [{ claim: 'Name the unit.' }] },
  });
});
