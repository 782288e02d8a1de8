import { expect, test } from 'vitest';
import * as people from '../contract/people.ts';
import { getMe } from '../contract/session.ts';
import { createTestApi } from '../testing/api.ts';

test('the last admin stays, even when two step down at once', async () => {
  const { as, store } = await createTestApi();
  const [admin, lead] = [as('admin'), as('lead')];
  const setRoles = (api, id, roles) => api(people.setRoles, { params: { id }, body: { roles } });
  await expect(admin(people.removePerson, { params: { id: '1' } })).rejects.toMatchObject({ status: 409 });
  await expect(setRoles(admin, '1', ['lead'])).rejects.toThrow('This is the only admin');

  await setRoles(admin, '2', ['lead', 'admin']);
  await Promise.allSettled([setRoles(admin, '1', ['manager']), setRoles(lead, '2', ['manager'])]);
  expect(await store.db.person.count({ where: { roles: { has: 'admin' } } })).toBe(1);
});

test('a token is shown once, stored as a hash, and dies when revoked or when its owner is removed', async () => {
  const { as, withToken, store } = await createTestApi();
  const { id, token } = await as('lead')(people.createToken, { body: { name: 'CI' } });
  expect((await withToken(token)(getMe)).name).toBe('lead');
  const listed = await as('lead')(people.listTokens);
  expect(listed.items).toMatchObject([{ name: 'CI', lastUsedAt: expect.any(String) }, { name: 'test' }]);
  expect((await as('admin')(people.listTokens)).items).toHaveLength(5);
  const kept = [listed, await store.db.apiToken.findMany(), await store.db.auditEntry.findMany()];
  expect(JSON.stringify(kept)).not.toContain(token.slice(8));

  await expect(as('manager')(people.revokeToken, { params: { id } })).rejects.toMatchObject({ status: 404 });
  await as('lead')(people.revokeToken, { params: { id } });
  await expect(withToken(token)(getMe)).rejects.toMatchObject({ status: 401 });
  await as('admin')(people.removePerson, { params: { id: '2' } });
  await expect(as('lead')(getMe)).rejects.toMatchObject({ status: 401 });

  expect((await as('admin')(people.listAudit, { query: { personId: '2' } })).items).toMatchObject([
    { actor: 'lead', action: 'Revoke an API token', target: `/tokens/${id}` },
    { actor: 'lead', action: 'Create an API token', detail: 'CI' },
  ]);
});
