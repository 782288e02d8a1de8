import { openStore, putSecret, secretNames } from '@capstan/store';
import { createTestDatabase, query } from '@capstan/store/testing/database';
import { expect, test } from 'vitest';
import { deafPort, dummyKey, newOperator } from '../stack/testing/operator.ts';

async function doctor(variables: Record<string, string>) {
  const { code, stdout } = await (await newOperator()).run(['doctor', '--json'], variables);
  const { ok, checks } = JSON.parse(stdout);
  expect(code).toBe(ok ? 0 : 1);
  return { ok, ...Object.fromEntries(checks.map((check) => [check.name, check])) };
}

test('a sound installation passes every check', async () => {
  const DATABASE_URL = await createTestDatabase();
  await query(DATABASE_URL, `INSERT INTO workers VALUES ('host-1', now() + interval '1 hour')`);
  const report = await doctor({ DATABASE_URL, ...(await dummyKey()) });
  for (const name of ['git', 'sandbox', 'postgres', 'keys', 'prices', 'workers', 'caps']) {
    expect(report[name]).toMatchObject({ status: 'ok' });
  }
  expect(JSON.stringify(report)).not.toContain('dummy-key');
});

test('each fault is named, with a remedy', async () => {
  const DATABASE_URL = await createTestDatabase();
  const store = await openStore(DATABASE_URL, { encryptionKey: 'another'.repeat(5) });
  await putSecret(store, secretNames.provider('anthropic'), { apiKey: 'dummy-key' });
  await store.close();
  await query(DATABASE_URL, `UPDATE installation SET settings = '{"model":"no-such-model","caps":{"designStreak":5}}'`);

  const naming = (text: string) => expect.stringContaining(text);
  expect(await doctor({ DATABASE_URL, PATH: '/nowhere' })).toMatchObject({
    ok: false,
    git: { status: 'fail', remedy: naming('install git') },
    sandbox: { status: 'fail', remedy: naming('Compose') },
    keys: { status: 'fail', detail: naming('provider/anthropic'), remedy: naming('CAPSTAN_KEY') },
    prices: { status: 'fail', detail: naming('no-such-model') },
    workers: { status: 'warn', remedy: naming('capstan up') },
    caps: { status: 'ok', detail: naming('designStreak 5') },
  });
});

test('a database that does not answer is reported without its password', async () => {
  const report = await doctor({ DATABASE_URL: `postgresql://me:hunter2@127.0.0.1:${await deafPort()}/db` });
  expect(report.postgres).toMatchObject({ status: 'fail', detail: expect.stringContaining('Check DATABASE_URL') });
  expect(JSON.stringify(report)).not.toContain('hunter2');
});
