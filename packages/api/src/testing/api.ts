import { createApiToken } from '@capstan/store/people/api-tokens';
import { personView } from '@capstan/store/people/people';
import { createTestStore, TEST_KEY } from '@capstan/store/testing/store';
import { createClient } from '../client.ts';
import { PERSON_ROLES, type PersonRole } from '../contract/endpoint.ts';
import { createApi } from '../index.ts';

export const TEST_URL = 'http://localhost:4000';

/** The API on a fresh database, with one person for each role, named after it. */
export async function createTestApi({ env = {} }: { env?: Record<string, string> } = {}) {
  const store = await createTestStore();
  const log: string[] = [];
  const app = createApi({ store, key: TEST_KEY, url: TEST_URL, env, logTo: { write: (line) => void log.push(line) } });
  const tokens = {} as Record<PersonRole, string>;
  for (const role of PERSON_ROLES) {
    const row = await store.db.person.create({ data: { name: role, email: `${role}@example.com`, roles: [role] } });
    tokens[role] = (await createApiToken(store, personView(row), 'test')).token;
  }
  const withToken = (token?: string) => createClient({ url: TEST_URL, token, fetch: app.request });
  return { store, app, log, tokens, withToken, as: (role: PersonRole) => withToken(tokens[role]) };
}
