import { createClient } from '@capstan/api/client';
import * as contract from '@capstan/api/contract/experiments';
import { createApi } from '@capstan/api';
import { jsonLines, multiplyTasks } from '@capstan/lab/testing/tasks';
import { createApiToken } from '@capstan/store/people/api-tokens';
import { personView } from '@capstan/store/people/people';
import { TEST_KEY } from '@capstan/store/testing/store';
import { expect, test } from 'vitest';
import { makeRepository, startRig, until } from '../testing/rig.ts';
import { cart, codes, RIGHT, SHOP, shopScript } from '../testing/shop.ts';

const fileOf = (records) => ({ name: 'own.jsonl', base64: btoa(jsonLines(records)) });
const rowsOf = ({ report }, table = 0) =>
  Object.fromEntries(report.tables[table].rows.map((row) => [row.name, row.figures]));

/** Real workers, driven through the API. */
async function startLab(options) {
  const rig = await startRig(options);
  const { store } = rig;
  const url = 'http://localhost:4000';
  const app = createApi({ store, key: TEST_KEY, url, env: {}, logTo: { write() {} } });
  const lead = await store.db.person.create({ data: { name: 'lead', email: 'lead@example.com', roles: ['lead'] } });
  const api = createClient({
    url,
    token: (await createApiToken(store, personView(lead), 'test')).token,
    fetch: app.request,
  });
  const read = ({ id }) => api(contract.getExperiment, { params: { id } });
  const start = (body) => api(contract.startExperiment, { body: { budgetUsd: 5, ...body } });
  async function ended(experiment) {
    await until(async () => ['stopped', 'finished'].includes((await read(experiment)).status));
    return read(experiment);
  }
  const resume = async ({ id }, body = {}) => ended(await api(contract.resumeExperiment, { params: { id }, body }));
  return { ...rig, api, start, ended, resume, run: async (body) => ended(await start(body)), runTicket: rig.run };
}

/** Wrong at first, and right once it is shown a failure. */
const learner = ({ text }) => {
  const factor = text.includes('Expected:') ? /by (\d+)/.exec(text)[1] : 0;
  return { text: `def times(n): return n * ${factor}`, outputTokens: 4000 };
};
const onAll = (count) => ({ dataset: fileOf(multiplyTasks(count)), split: 'all' });

test('for a script that mends only from values, feedback wins; with the values stripped, the arms tie', async () => {
  const { run, model, store } = await startLab({ reply: learner });
  const loop = { kind: 'loop', ...onAll(13), scripted: true };
  const [concrete, stripped] = await Promise.all([run(loop), run({ ...loop, limit: 3, stripValues: true })]);

  expect(concrete.selfTest.map(({ passed }) => passed)).toEqual([true, true, true, true]);
  expect(rowsOf(concrete)).toMatchObject({
    'Single shot': [{ count: 3, of: 13 }, { count: 5 }, { count: 11 }, { calls: 13 }],
    'Try again': [{ count: 3 }, { count: 5 }, { count: 11 }, { calls: 21 }],
    'Real feedback': [{ count: 9 }, { count: 11 }, { count: 11 }, { calls: 21 }],
  });
  expect(concrete.report.conclusions.join('\n')).toMatch(/^A script stood in.*\nFeedback beat the control/);
  expect(stripped.report.conclusions.join('\n')).toMatch(
    /no better than the control: 0.0 points.*\nThe signal was empty/,
  );
  expect(model.calls).toEqual([]);
  expect(await store.db.call.count({ where: { book: { not: 'demo' } } })).toBe(0);
});

test('an experiment stops at its budget, and a resume pays for nothing twice', async () => {
  const { run, resume, model } = await startLab({ reply: learner });
  const stopped = await run({ kind: 'loop', ...onAll(3), budgetUsd: 0.2 });
  expect(stopped).toMatchObject({ status: 'stopped', problem: expect.stringContaining('budget of $0.2') });
  expect(model.spent()).toBeGreaterThan(0.1);
  expect(model.spent()).toBeLessThanOrEqual(0.2);

  await expect(resume(stopped, { budgetUsd: 0.1 })).rejects.toThrow('cannot be below $0.2');
  const finished = await resume(stopped, { budgetUsd: 5 });
  expect(finished).toMatchObject({ status: 'finished', done: 3, costUsd: expect.closeTo(model.spent(), 9) });
  expect(model.calls).toHaveLength(9);
  expect(rowsOf(finished)['Real feedback'][0]).toMatchObject({ count: 3 });
});

test('a stop keeps the reply under way, and after a crash only the call that was cut is asked again', async () => {
  const lab = await startLab({
    async reply(call) {
      if (call.lens === 'first_attempt') await lab.api(contract.stopExperiment, { params: { id: '1' } });
      if (call.lens === 'feedback' && lab.workers.length === 1) {
        lab.workers[0].child.kill('SIGKILL');
        await lab.workers[0].exited;
        await lab.store.db.step.updateMany({ where: { status: 'running' }, data: { leaseUntil: new Date(0) } });
        lab.workers.push(lab.startWorker());
      }
      return learner(call);
    },
  });
  const stopped = await lab.run({ kind: 'loop', ...onAll(1) });
  expect(stopped).toMatchObject({ status: 'stopped', problem: 'lead stopped it.', done: 0 });
  expect(lab.model.calls).toHaveLength(1);
  expect(await lab.resume(stopped)).toMatchObject({ status: 'finished' });
  expect(lab.model.calls.map(({ lens }) => lens)).toEqual(['first_attempt', 'control', 'feedback', 'feedback']);
});

test('a checker of another family judges given samples, and its false accepts lead to their trials', async () => {
  const says = { confidence: 'CONFIDENCE: 99', review: 'VERDICT: wrong', checker_tests: 'assert times(3) == 6' };
  const { run, api, model } = await startLab({ reply: ({ lens }) => ({ text: says[lens] }) });
  const [task, broken] = multiplyTasks(2);
  const solutions = ['2 * n', '2 * abs(n)', '0'].map((value) => `def times(n): return ${value}`);
  const experiment = await run({
    kind: 'checker',
    split: 'all',
    checkerModel: 'openai/gpt-4o',
    dataset: fileOf([task, { ...broken, canonical_solution: 'def times(n): raise KeyError' }]),
    samples: fileOf([
      ...solutions.map((solution) => ({ task_id: 'Times/2', solution })),
      { task_id: 'Times/3', solution: '' },
    ]),
  });

  expect(Object.values(rowsOf(experiment)).map(([accepts, rejects]) => [accepts.count, rejects.count])).toEqual([
    [2, 0],
    [2, 0],
    [0, 1],
    [1, 0],
  ]);
  expect(new Set(model.calls.map((call) => `${call.lens} ${call.model}`))).toEqual(
    new Set(['confidence claude-sonnet-5-6', 'review gpt-4o', 'checker_tests gpt-4o']),
  );
  const { lists } = experiment.report;
  expect(lists.at(-1)).toMatchObject({ title: expect.stringContaining('Skipped'), trials: [{ name: 'Times/3' }] });
  const trial = await api(contract.getTrial, {
    params: { id: experiment.id, number: String(lists[0].trials[0].number) },
  });
  expect(trial.result.failure).toContain('times(-101)');
  expect(trial.replies).toHaveLength(3);
});

test('the composition runs on the held-out third, and its stages add up', async () => {
  const { run } = await startLab({ reply: learner });
  const experiment = await run({ kind: 'composition', dataset: fileOf(multiplyTasks(15)), scripted: true });
  const stages = Object.values(rowsOf(experiment, 1));
  expect(stages.slice(1).map((figures) => figures.slice(0, 3).map(({ count }) => count))).toEqual([
    [1, 0, 0],
    [3, 0, 3],
    [1, 0, 1],
    [0, 0, 0],
  ]);
  expect(stages.reduce((sum, figures) => sum + (figures[4]?.usd ?? 0), 0)).toBeCloseTo(experiment.costUsd, 9);
});

test('what cannot work is refused, or stops before any spend', async () => {
  const { start, run, model } = await startLab({ reply: learner, env: { ANTHROPIC_API_KEY: '' } });
  const loop = { kind: 'loop', ...onAll(1) };
  await expect(start({ ...loop, dataset: fileOf([{}]) })).rejects.toThrow('own.jsonl, line 1: task_id');
  await expect(start({ ...loop, model: 'unheard-of' })).rejects.toThrow('unheard-of has no price');
  await expect(start({ kind: 'replay', repositoryId: '7' })).rejects.toThrow('no repository 7');
  expect(await run(loop)).toMatchObject({
    status: 'stopped',
    problem: expect.stringContaining('no anthropic API key'),
  });
  expect(model.calls).toEqual([]);
});

test("a ticket's gate failure is replayed in both arms, at the experiment's cost", async () => {
  const coder = ({ text }) =>
    codes(text.includes('no discount') && text.includes('<failures>') ? RIGHT : cart('price + 1'));
  const lab = await startLab({ reply: shopScript({ coder }) });
  const ticket = await lab.runTicket(makeRepository(SHOP));
  const paidBefore = lab.model.spent();

  const experiment = await lab.run({ kind: 'replay', repositoryId: String(ticket.repositoryId) });
  expect(experiment).toMatchObject({
    status: 'finished',
    trials: 1,
    costUsd: expect.closeTo(lab.model.spent() - paidBefore, 9),
  });
  expect(experiment.selfTest.length).toBeGreaterThan(1);
  expect(rowsOf(experiment)).toMatchObject({
    'Try again': [{ count: 0, of: 1 }, { calls: 1 }],
    'Real feedback': [{ count: 1, of: 1 }, { calls: 1 }],
  });
  const [, original, control, replayed] = lab.prompts('coder').map(({ text }) => text);
  expect(replayed).toBe(original);
  expect(control).toContain('Try again.');
  expect(await lab.ticket(ticket.id)).toEqual(ticket);
});
