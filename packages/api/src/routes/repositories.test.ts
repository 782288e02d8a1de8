import { claimStep, finishRepositoryCheck, getSecret, secretNames } from '@capstan/store';
import { addTickets } from '@capstan/store/testing/tickets';
import { expect, test } from 'vitest';
import * as repositories from '../contract/repositories.ts';
import { createTestApi } from '../testing/api.ts';

const params = { id: '1' };

test('a token in an address goes into a secret, and into nothing else', async () => {
  const { as, store, log } = await createTestApi();
  const add = (role, token) =>
    as(role)(repositories.addRepository, { body: { address: `https://bot:${token}@git.example.com/shop.git` } });
  const added = await add('lead', 'first-token');
  expect(added).toMatchObject({ name: 'shop', address: 'https://bot@git.example.com/shop.git', credentials: 'token' });
  expect((await add('lead', 'second-token')).id).toBe(added.id);
  expect(await getSecret(store, secretNames.git(1))).toEqual({ token: 'first-token' });
  await add('admin', 'third-token');
  expect(await getSecret(store, secretNames.git(1))).toEqual({ token: 'third-token' });
  const seen = [added, log, await store.db.auditEntry.findMany(), await store.db.repository.findMany()];
  expect(JSON.stringify(seen)).not.toContain('-token');
  expect(await store.db.step.count()).toBe(1);
});

test("a check's result gives each setting a source, and its failures can be acknowledged", async () => {
  const { as, store } = await createTestApi();
  const api = as('admin');
  expect(await api(repositories.addRepository, { body: { address: '/shop' } })).toMatchObject({ checking: true });
  await expect(api(repositories.acknowledgeFailures, { params })).rejects.toMatchObject({ status: 409 });
  await finishRepositoryCheck(store, await claimStep(store, 1, 'test'), 1, {
    ok: false,
    tests: { passed: 1, failed: 9, skipped: 0 },
    detected: { setup: 'npm ci', test: 'npm test' },
    file: { test: 'make test', budget: 3 },
  });
  expect(await api(repositories.updateRepository, { params, body: { layer: { budget: 5 } } })).toMatchObject({
    checking: false,
    ok: false,
    settings: { setup: 'npm ci', test: 'make test', budget: 5 },
    sources: { setup: 'detected', test: 'file', budget: 'repository' },
  });
  const acknowledged = await api(repositories.acknowledgeFailures, { params });
  expect(acknowledged).toMatchObject({ acknowledgedFailures: 9, checking: true });
  expect((await api(repositories.listRepositories)).items).toMatchObject([{ name: 'shop', checking: true }]);
});

test('secrets are listed by name only, and a key pasted from Windows is one that ssh can read', async () => {
  const { as, store } = await createTestApi();
  const api = as('admin');
  await api(repositories.addRepository, { body: { address: 'git@git.example.com:shop.git' } });
  const put = (name) => api(repositories.setSetupSecret, { params: { id: '1', name }, body: { value: `${name}!` } });
  await Promise.all(['NPM_TOKEN', 'PIP_TOKEN', 'OTHER'].map(put));
  await expect(put('PIN')).rejects.toThrow('could not be masked');
  const after = await api(repositories.removeSetupSecret, { params: { id: '1', name: 'OTHER' } });
  expect(after.secrets).toEqual(['NPM_TOKEN', 'PIP_TOKEN']);
  expect(await getSecret(store, secretNames.setup(1))).toEqual({ NPM_TOKEN: 'NPM_TOKEN!', PIP_TOKEN: 'PIP_TOKEN!' });

  const storeKey = (value) => api(repositories.setCredentials, { params, body: { kind: 'ssh_key', value } });
  await expect(storeKey('ssh-ed25519 AAAA')).rejects.toThrow('not a private key');
  const lines = ['-----BEGIN OPENSSH PRIVATE KEY-----', 'dummy', '-----END OPENSSH PRIVATE KEY-----'];
  expect((await storeKey(lines.join('\r\n'))).credentials).toBe('ssh_key');
  expect(await getSecret(store, secretNames.git(1))).toEqual({ sshKey: `${lines.join('\n')}\n` });
  expect((await api(repositories.removeCredentials, { params })).credentials).toBeNull();
});

test('a repository leaves with its secrets, unless it has tickets', async () => {
  const { as, store } = await createTestApi();
  const api = as('admin');
  await api(repositories.addRepository, { body: { address: 'https://bot:a-token@git.example.com/mistyped.git' } });
  await addTickets(store);
  await api(repositories.removeRepository, { params });
  await expect(api(repositories.removeRepository, { params: { id: '2' } })).rejects.toMatchObject({ status: 409 });
  expect([await store.db.secret.count(), await store.db.repository.count()]).toEqual([0, 1]);
});
