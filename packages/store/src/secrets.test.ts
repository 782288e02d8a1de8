import { expect, test } from 'vitest';
import { getSecret, openStore, providerKeys, putSecret, secretNames, WrongKeyError } from './index.ts';
import { createTestStore } from './testing/store.ts';

const name = secretNames.provider('anthropic');

test('a secret is unreadable in its table and under another key', async () => {
  const store = await createTestStore();
  await putSecret(store, name, { apiKey: 'planted-value' });
  expect(await getSecret(store, name)).toEqual({ apiKey: 'planted-value' });
  expect(Buffer.from((await store.db.secret.findFirst()).ciphertext).includes('planted')).toBe(false);

  const stranger = await openStore(store.databaseUrl, { encryptionKey: 'another key' });
  await expect(getSecret(stranger, name)).rejects.toThrow(WrongKeyError);
  await stranger.close();
});

test('a key from the environment never goes to an address from the dashboard', async () => {
  const store = await createTestStore();
  await putSecret(store, secretNames.provider('openai'), { baseURL: 'http://127.0.0.1:1/v1' });
  expect((await providerKeys(store, { OPENAI_API_KEY: 'operator' })).openai).toEqual({
    baseURL: 'http://127.0.0.1:1/v1',
  });
});
