import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '@capstan/store/cluster';
import { createEmptyDatabase } from '@capstan/store/testing/database';
import { expect, test } from 'vitest';
import { eventually, newOperator } from '../stack/testing/operator.ts';

/** The demo's ticket that stops soonest. */
const DEMO_QUESTION = '3';

test('`web` and `worker`, with separate homes, share only the database and the key', async () => {
  const [front, back] = await Promise.all([newOperator(), newOperator()]);
  const common = { DATABASE_URL: await createEmptyDatabase(), CAPSTAN_KEY: 'k'.repeat(32) };
  const url = `http://127.0.0.1:${await freePort()}`;
  const web = front.start(['web', '--demo', '--port', new URL(url).port], common);

  await eventually(async () => expect((await fetch(`${url}/api/health?worker=false`)).status).toBe(200));
  expect(web.output.stderr).toContain(`Sign in, once, at ${url}/`);
  expect((await fetch(`${url}/api/health`)).status).toBe(503);
  expect((await back.run(['worker', '--check'], common)).code).toBe(1);

  const worker = back.start(['worker'], common);
  const remote = { CAPSTAN_URL: url, CAPSTAN_TOKEN: readFileSync(join(front.home, 'token'), 'utf8') };
  const { stdout } = await front.run(['ticket', 'wait', DEMO_QUESTION, '--json'], remote);
  expect(JSON.parse(stdout)).toMatchObject({ escalation: { reason: 'question' } });
  expect((await back.run(['worker', '--check'], common)).code).toBe(0);

  for (const part of [worker, web]) part.child.kill('SIGTERM');
  expect((await worker.done).code).toBe(0);
  await web.done;
});

test.each(['web', 'worker'])('`%s` says that it needs DATABASE_URL', async (command) => {
  const { code, stderr } = await (await newOperator()).run([command]);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('needs DATABASE_URL') });
});
