import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTestDatabase } from '@capstan/store/testing/database';
import { expect, onTestFinished, test } from 'vitest';
import { callHolder } from './lock.ts';
import { deafPort, eventually, newOperator, stackOf, survivors, USERS } from './testing/operator.ts';
import { createSmallRepository, startMendingModel } from './testing/small-job.ts';

/** An operator, a repository, and a model that answers only once `answer` is called. */
async function newJob(user = USERS[0]) {
  const operator = await newOperator(user);
  const repository = join(operator.folder, 'repository');
  createSmallRepository(repository);
  if (operator.owner) execFileSync('chown', ['-R', `${operator.owner.uid}:${operator.owner.gid}`, repository]);
  let answer!: (value?: unknown) => void;
  const model = await startMendingModel(new Promise((resolve) => (answer = resolve)));
  onTestFinished(() => model.close());
  const asked = () => eventually(() => expect(model.calls).not.toEqual([]));
  return { operator, model, answer, asked, run: ['run', 'Mend the greeting', '--repo', repository, '--json'] };
}

test.each(USERS)('as %s, commands that start at once share one stack, which ends with the last', async (user) => {
  const { operator, model, answer, run } = await newJob(user);
  answer();
  const results = await Promise.all([
    operator.run(['ticket', 'list', '--json']),
    operator.run(run, model.variables),
    operator.run(['inbox', 'list', '--json']),
    operator.run(run, model.variables),
  ]);

  expect(results).toMatchObject([{ code: 0 }, { code: 0 }, { code: 0 }, { code: 0 }]);
  expect(JSON.parse(results[1].stdout).status).toBe('pr_open');
  expect(new Set(model.calls.map(({ headers }) => headers.authorization))).toEqual(new Set(['Bearer dummy-key']));
  expect(await callHolder(operator.home)).toBeNull();
});

test('`up` joins a temporary stack, and leaves without disturbing the command that started it', async () => {
  const { operator, model, answer, asked, run } = await newJob();
  const waiting = operator.start(run, model.variables);
  await asked();
  const before = stackOf(waiting.pid);
  expect(before.web).toBeUndefined();

  const up = await operator.up([], model.variables);
  expect(stackOf(waiting.pid).postgres).toBe(before.postgres);
  expect((await fetch(`${up.url}/api/health`)).status).toBe(200);
  up.child.kill('SIGINT');
  expect((await up.done).code).toBe(0);
  await expect(fetch(up.url)).rejects.toThrow();

  answer();
  expect(await waiting.done).toMatchObject({ code: 0 });
  expect(model.calls.filter(({ role }) => role === 'planner')).toHaveLength(1);
  await eventually(() => expect(survivors(Object.values(before))).toEqual([]));
});

test('Ctrl-C on a waiting command stops its stack, and a later command finishes the ticket', async () => {
  const { operator, model, answer, asked, run } = await newJob();
  const waiting = operator.start(run, model.variables);
  await asked();
  const stack = stackOf(waiting.pid);
  expect(stack.worker).toBeDefined();
  waiting.child.kill('SIGINT');
  await eventually(() => expect(survivors(Object.values(stack))).toEqual([]));

  answer();
  const callsBefore = model.calls.length;
  expect(await operator.json(['ticket', 'show', '1'], model.variables)).toMatchObject({ status: 'running' });
  expect(model.calls).toHaveLength(callsBefore);
  expect(await operator.json(['ticket', 'wait', '1'], model.variables)).toMatchObject({ status: 'pr_open' });
});

test('a command hears why its worker cannot start, and does not wait for ever', async () => {
  const { operator, model, run } = await newJob();
  const wrong = { ...model.variables, DATABASE_URL: await createTestDatabase(), CAPSTAN_SANDBOX: 'off' };
  const { code, stderr } = await operator.run(run, wrong);
  expect(code).toBe(1);
  expect(stderr).toMatch(/The worker cannot start.*CAPSTAN_SANDBOX/s);
});

test.each([
  ['DATABASE_URL', 'mysql://ADDRESS/db', /DATABASE_URL is not a PostgreSQL address/],
  ['CAPSTAN_KEY', 'short', /CAPSTAN_KEY is shorter than 32/],
  ['CAPSTAN_URL', 'ADDRESS', /CAPSTAN_URL is not a web address/],
  ['CAPSTAN_URL', 'http://ADDRESS', /CAPSTAN_TOKEN is not/],
  ['CAPSTAN_HOME', 'file/home', /Set CAPSTAN_HOME to a folder that you can write/],
])('%s=%s is refused with its cause', async (name, value, cause) => {
  const operator = await newOperator();
  writeFileSync(join(operator.folder, 'file'), '');
  const variables = { [name]: value.replace('ADDRESS', `127.0.0.1:${await deafPort()}`) };
  const { code, stdout } = await operator.run(['ticket', 'list', '--json'], variables);
  expect(code).toBe(1);
  expect(JSON.parse(stdout).error).toMatch(cause);
});
