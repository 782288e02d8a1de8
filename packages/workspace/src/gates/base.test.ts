import { describe, expect, test } from 'vitest';
import { baseFault, checkRepository, measureBase } from './index.ts';
import { ADDS, createBench, MATH, NODE_PROJECT, nodeTests } from './testing/bench.ts';

const outcomesOf = ({ trials }) => Object.fromEntries(trials.map(({ name, outcome }) => [name, outcome]));

describe('testing the grader', () => {
  test('a sound repository passes every trial, though one of its files has no test', async () => {
    const { bench } = await createBench({ ...NODE_PROJECT, 'aaa-untested.js': '' });
    const check = await checkRepository(bench);
    expect(check).toMatchObject({ ok: true, trust: 'trusted', tests: { passed: 2 } });
    expect(outcomesOf(check)).toEqual({ base: 'passed', known_bad: 'passed', hang: 'passed', feedback: 'passed' });
  });

  test.each([
    ['no_command', 'there is no command', { 'math.js': MATH }, null],
    ['no_tests', 'node finds no test', { 'math.js': MATH }, 'node --test'],
    ['no_tests', 'pytest finds no test', { 'a.py': '' }, 'python3 -m pytest'],
    ['cannot_fail', 'the command does nothing', NODE_PROJECT, 'echo fine'],
    ['cannot_fail', 'the exit code is swallowed', NODE_PROJECT, 'node --test || true'],
    ['cannot_fail', 'the code is only parsed', NODE_PROJECT, 'node --check math.js'],
    ['cannot_fail', 'a script always passes', { ...NODE_PROJECT, 'run.js': '' }, 'node run.js'],
    [
      'cannot_fail',
      'no test loads the code',
      { 'a.js': '', 'a.test.js': "require('node:test')('x', () => {})" },
      'node --test',
    ],
  ])('the suite is %s when %s', async (trust, _, files, command) => {
    const { bench } = await createBench(files, { test: command });
    expect((await measureBase(bench)).trust).toBe(trust);
  });

  test('a command that fails anyway gets no credit for catching a change', async () => {
    const { bench } = await createBench({ 'math.js': MATH }, { test: 'echo broken; false' });
    expect(await checkRepository(bench).then(outcomesOf)).toMatchObject({ base: 'failed', known_bad: 'skipped' });
  });

  test('a failure that says nothing is reported', async () => {
    const { bench } = await createBench({ 'math.js': MATH }, { test: `node -e "require('./math')" 2>/dev/null` });
    expect(await checkRepository(bench).then(outcomesOf)).toMatchObject({ known_bad: 'passed', feedback: 'failed' });
  });

  test.each([
    [{ test: 'no-such-runner' }, 'needs a program that cannot be run'],
    [{ test: 'sleep 60', timeout: 1 }, 'does not finish on the base commit'],
    [{ test: 'true', report: 'junit.xml' }, 'wrote no report at junit.xml'],
  ])('%o is refused before any spend', async (settings, message) => {
    const { bench } = await createBench({ 'math.js': MATH }, settings);
    await expect(measureBase(bench)).rejects.toThrow(message);
  });

  test('a new base commit costs one run, unless the way tests run has changed', async () => {
    const { bench, commit } = await createBench(NODE_PROJECT);
    await measureBase(bench);
    let runs = 0;
    const workspace = { ...bench.workspace, testSlot: (run) => ((runs += 1), run()) };

    await measureBase({ ...bench, workspace, baseCommit: await commit({ 'math.js': `${MATH}\n` }) });
    expect(runs).toBe(1);
    await measureBase({ ...bench, workspace, baseCommit: await commit({ 'jest.config.js': '' }) });
    expect(runs).toBe(3);
  });
});

describe('a base on which many tests fail', () => {
  test.each([
    [5, 1, 0, false],
    [6, 114, 0, false],
    [6, 113, 0, true],
    [6, 10, 6, false],
    [7, 10, 6, true],
  ])('%i failed, %i passed and %i acknowledged: refused is %s', (failed, passed, acknowledged, refused) => {
    const summary = { trust: 'trusted', counts: { passed, failed, skipped: 0 }, failing: [], durationMs: 0 };
    expect(baseFault(summary, acknowledged) !== null).toBe(refused);
  });

  test('is not ready until a person acknowledges it, and its output is redacted', async () => {
    const down =
      "for (let i = 0; i < 6; i++) test(`query ${i}`, () => { throw new Error('no database for s3cret-' + 'value'); });";
    const files = { ...NODE_PROJECT, 'test/math.test.js': nodeTests(ADDS, down) };
    const { bench, stored } = await createBench(files, {}, { PASSWORD: 's3cret-value' });
    expect(await checkRepository(bench)).toMatchObject({ ok: false, needsAcknowledgement: true, tests: { failed: 6 } });
    expect(await checkRepository(bench, 6)).toMatchObject({ ok: true, needsAcknowledgement: false });
    expect([...stored.values()].join()).toContain('no database for [redacted]');
    expect([...stored.values()].join()).not.toContain('s3cret-value');
  });
});
