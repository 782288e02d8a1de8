import { onTestFinished } from 'vitest';
import { openStore, type Store } from '../store.ts';
import { createTestDatabase } from './database.ts';

export const TEST_KEY = 'a key that only tests use, 0123456789';

/** A store on a fresh, migrated database. It closes with the test that opened it. */
export async function createTestStore(): Promise<Store> {
  const store = await openStore(await createTestDatabase(), { encryptionKey: TEST_KEY });
  onTestFinished(() => store.close());
  return store;
}
