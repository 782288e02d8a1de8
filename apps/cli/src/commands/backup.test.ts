import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openStore, putSecret, secretNames } from '@capstan/store';
import { seedDemo } from '@capstan/store/demo';
import { createEmptyDatabase, createTestDatabase, query } from '@capstan/store/testing/database';
import { expect, test } from 'vitest';
import { newOperator, USERS } from '../stack/testing/operator.ts';

const CAPSTAN_KEY = 'k'.repeat(32);
const TICKET = { title: 'Keep “this” whole', body: 'Two\nlines' };

async function backedUp(user = USERS[0]) {
  const DATABASE_URL = await createTestDatabase();
  const store = await openStore(DATABASE_URL, { encryptionKey: CAPSTAN_KEY });
  await seedDemo(store, [TICKET]);
  await putSecret(store, secretNames.provider('anthropic'), { apiKey: 'dummy-key' });
  await store.close();
  const operator = await newOperator(user);
  const { file } = await operator.json(['backup'], { DATABASE_URL, CAPSTAN_KEY });
  return { operator, file, DATABASE_URL };
}

test.each(USERS)('as %s, a backup restores into a private database, whose own backup is the same', async (user) => {
  const { operator, file, DATABASE_URL } = await backedUp(user);
  expect(statSync(file).mode & 0o077).toBe(0);
  expect(await operator.json(['restore', file])).toMatchObject({ unreadableSecrets: ['provider/anthropic'] });
  expect(await operator.json(['ticket', 'show', '1'])).toMatchObject(TICKET);

  const copy = await createEmptyDatabase();
  await operator.json(['backup', 'second.dump']);
  const restored = await operator.json(['restore', 'second.dump'], { DATABASE_URL: copy, CAPSTAN_KEY });
  expect(restored.unreadableSecrets).toEqual([]);
  for (const table of ['tickets', 'events', 'secrets', 'repositories']) {
    expect(await query(copy, `TABLE ${table}`)).toEqual(await query(DATABASE_URL, `TABLE ${table}`));
  }
});

test('nothing is overwritten: not a backup, not a database, and not by a damaged file', async () => {
  const { operator, file, DATABASE_URL } = await backedUp();
  const refusal = async (args: string[], variables = {}) => {
    const { code, stderr } = await operator.run(args, variables);
    expect(code).toBe(1);
    return stderr;
  };
  expect(await refusal(['backup', file], { DATABASE_URL })).toContain('already exists');
  expect(await refusal(['backup'])).toContain('nothing to back up');
  expect(await refusal(['restore', file], { DATABASE_URL })).toContain('has tables');
  expect(await refusal(['restore', 'missing.dump'])).toContain('There is no file');

  await operator.json(['restore', file]);
  expect(await refusal(['restore', file])).toContain('--replace');
  writeFileSync(join(operator.folder, 'cut.dump'), readFileSync(file).subarray(0, -300));
  expect(await refusal(['restore', 'cut.dump', '--replace'])).toContain('nothing has changed');
  expect(await operator.json(['ticket', 'show', '1'])).toMatchObject(TICKET);

  const { previous } = await operator.json(['restore', file, '--replace']);
  expect(existsSync(join(previous, 'data/PG_VERSION'))).toBe(true);
});

test("a newer version's backup is refused, and leaves no database behind", async () => {
  const DATABASE_URL = await createTestDatabase();
  await query(DATABASE_URL, `INSERT INTO _prisma_migrations (id, checksum, migration_name) VALUES ('', '', '9_later')`);
  const operator = await newOperator();
  await operator.json(['backup', 'newer.dump'], { DATABASE_URL });
  expect((await operator.run(['restore', 'newer.dump'])).stderr).toContain('a newer Capstan');
  expect(readdirSync(operator.home).toSorted()).toEqual(['key', 'run']);
});
