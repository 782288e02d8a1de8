import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createTestDatabase } from '@capstan/store/testing/database';
import { expect, test } from 'vitest';
import { deafPort, dummyKey, eventually, newOperator, stackOf, survivors, USERS } from '../stack/testing/operator.ts';

const status = async (url: string) => (await fetch(url)).status;

test.each(USERS)('as %s, it serves the demo until Ctrl-C, and the data survives', async (user) => {
  const operator = await newOperator(user);
  const up = await operator.up();
  expect(up).toMatchObject({ demo: true, url: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+$/) });
  expect(await status(`${up.url}/api/health`)).toBe(200);
  expect(await status(`${up.url}/api/v1/tickets`)).toBe(401);
  const signedIn = await fetch(up.signInUrl, { redirect: 'manual' });
  expect(signedIn.status).toBeLessThan(400);
  for (const secret of ['key', 'token', 'run']) expect(statSync(join(operator.home, secret)).mode & 0o077).toBe(0);

  const second = await operator.run(['up']);
  expect(second.code).toBe(1);
  expect(second.stderr).toContain(`already running at ${up.url} for ${operator.home}, as process ${up.pid}`);

  const token = readFileSync(join(operator.home, 'token'), 'utf8');
  const { title } = await operator.json(['ticket', 'show', '1'], { CAPSTAN_URL: `${up.url}/`, CAPSTAN_TOKEN: token });
  const stack = Object.values(stackOf(up.pid));
  expect(survivors(stack)).toHaveLength(4);
  up.child.kill('SIGINT');
  expect((await up.done).code).toBe(0);
  await eventually(() => expect(survivors(stack)).toEqual([]));

  expect(await operator.json(['ticket', 'show', '1'])).toMatchObject({ title });
});

test('whichever part is killed comes back', async () => {
  const operator = await newOperator();
  const key = await dummyKey();
  const up = await operator.up([], key);
  expect(up.demo).toBe(false);

  for (const part of ['worker', 'web', 'postgres'] as const) {
    const killed = stackOf(up.pid)[part]!;
    process.kill(killed, 'SIGKILL');
    await eventually(async () => {
      expect([killed, undefined]).not.toContain(stackOf(up.pid)[part]);
      expect(await status(`${up.url}/api/health`)).toBe(200);
    });
  }
});

test('killing `up`, its supervisor or everything leaves no orphan, and a home that starts', async () => {
  const operator = await newOperator();
  const key = await dummyKey();
  let up = await operator.up([], key);

  for (const victims of [['up'], ['supervisor'], ['up', 'supervisor', 'postgres', 'worker', 'web']]) {
    const stack = { up: up.pid, ...stackOf(up.pid) };
    // Frozen first, so that none can tidy up after another, as in a power cut.
    for (const signal of ['SIGSTOP', 'SIGKILL']) for (const victim of victims) process.kill(stack[victim], signal);
    await eventually(() => expect(survivors(Object.values(stack))).toEqual([]));
    up = await operator.up([], key);
  }

  // A start that follows at once finds the old stack still stopping, on the port that it wants.
  up.child.kill('SIGKILL');
  await up.done;
  const { url } = await operator.up(['--port', new URL(up.url).port], key);
  expect(await status(`${url}/api/health`)).toBe(200);
});

test('a port that is in use, or is no port, is refused with the remedy', async () => {
  const operator = await newOperator();
  const DATABASE_URL = await createTestDatabase();
  const port = await deafPort();

  const taken = await operator.run(['up', '--port', String(port)], { DATABASE_URL });
  expect(taken).toMatchObject({ code: 1, stderr: expect.stringMatching(`Port ${port} is in use.*--port`) });
  const wrong = await operator.run(['up', '--port', '80a']);
  expect(wrong).toMatchObject({ code: 1, stderr: expect.stringContaining('A port is a whole number') });
});
