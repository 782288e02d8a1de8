import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { runHiddenTests, tryCheckerTests } from './index.ts';
import { ADDS, createBench, MATH, NODE_PROJECT, nodeTests } from './testing/bench.ts';

const HALVES = "test('halves', () => {\n  assert.equal(math.half(4), 2);\n});";
const WITH_HALF = `${MATH}exports.half = (n) => n / 2;\n`;
const checkerAt = (path: string) => ({ files: [path], command: `node --test ${path}` });

describe("the checker's tests", () => {
  test('are usable only if they run, and fail on the base', async () => {
    const { bench, candidate } = await createBench(NODE_PROJECT);
    const path = 'test/half.test.js';
    const trial = async (content: string, command = checkerAt(path).command) =>
      tryCheckerTests(bench, { commit: await candidate({ [path]: nodeTests(content) }), files: [path], command });

    expect(await trial(HALVES)).toEqual({ usable: true });
    expect(await trial(HALVES, 'node --test')).toEqual({ usable: true });
    expect((await trial(ADDS)).why).toContain('pass on the base commit too');
    expect((await trial(HALVES.replace('test(', 'test.skip('))).why).toContain('skipped');
    expect((await trial(HALVES, 'node --test test/math.test.js')).why).toContain('runs none of its tests');
    expect((await trial(HALVES, 'no-such-runner')).why).toContain('cannot be run');
    expect((await trial('test(')).why).toContain('does not parse');
  });

  test('are blamed once when the suite runs them too', async () => {
    const { judge } = await createBench(NODE_PROJECT);
    const checker = checkerAt('test/half.test.js');
    const { failures } = await judge({ 'test/half.test.js': nodeTests(HALVES) }, { checker });
    expect(failures).toMatchObject([{ gate: 'checker', name: 'test/half.test.js > halves' }]);
  });

  test('need a full pass, also where the suite does not look', async () => {
    const { judge } = await createBench(NODE_PROJECT);
    const checker = checkerAt('extra/half.js');
    const gatesOf = async (files) =>
      (await judge({ 'extra/half.js': nodeTests(HALVES), ...files }, { checker })).failures.map(({ gate }) => gate);

    expect(await gatesOf({ 'math.js': WITH_HALF })).toEqual([]);
    expect(await gatesOf({})).toEqual(['checker']);
    const exits = "if (process.argv[1].includes('extra')) [0].forEach(process.exit);";
    expect(await gatesOf({ 'math.js': `${exits}\n${MATH}` })).toEqual(['checker']);
  });

  test('do not stand in for a test that the coder removed', async () => {
    const { judge } = await createBench(NODE_PROJECT);
    const files = { 'test/math.test.js': nodeTests(ADDS), 'test/new.test.js': nodeTests("test('doubles', () => {});") };
    const { missing } = await judge(files, { checker: checkerAt('test/new.test.js') });
    expect(missing).toEqual(['test/math.test.js > doubles']);
  });
});

describe('hidden tests', () => {
  test.each(['test/secret.test.js', 'elsewhere/secret.js'])('run from %s, and leave no trace', async (path) => {
    const { bench, base, candidate, home, stored } = await createBench(NODE_PROJECT);
    const files = [{ path, content: nodeTests(HALVES, '// unmistakable') }];

    const right = await runHiddenTests(bench, { commit: await candidate({ 'math.js': WITH_HALF }), files });
    expect(right).toEqual({ counts: { passed: 1, failed: 0, skipped: 0 }, failures: [] });
    const wrong = await runHiddenTests(bench, { commit: base, files });
    expect(wrong.failures).toMatchObject([{ gate: 'hidden', name: `${path} > halves` }]);

    expect([...stored.values()].join()).not.toContain('halves');
    expect(spawnSync('grep', ['-rlE', 'unmistakable|halves', home], { encoding: 'utf8' })).toMatchObject({
      status: 1,
      stdout: '',
    });
  });

  test('that nothing can run are a failure', async () => {
    const { bench, base } = await createBench(NODE_PROJECT);
    const { failures } = await runHiddenTests(bench, { commit: base, files: [{ path: 'notes.txt', content: 'x' }] });
    expect(failures[0].detail).toContain('No test in this file ran');
  });
});
