import { failingTests } from '@capstan/core';
import { describe, expect, test } from 'vitest';
import { runGates } from './index.ts';
import { ADDS, createBench, DOUBLES, MATH, NODE_PROJECT, nodeTests, WRONG_MATH } from './testing/bench.ts';

const HARMLESS = { 'math.js': `${MATH}// A note.\n` };
const BROKEN = "test('halves', () => {\n  assert.equal(math.half?.(4), 2);\n});";

describe('blame', () => {
  test('a failure names the test, its place, its input and both values', async () => {
    const { judge } = await createBench(NODE_PROJECT);
    const { failures, counts } = await judge({ 'math.js': WRONG_MATH });

    expect(counts).toEqual({ passed: 1, failed: 1, skipped: 0 });
    expect(failures).toMatchObject([
      { gate: 'tests', name: 'test/math.test.js > adds', location: 'test/math.test.js:5', emptySignal: false },
    ]);
    expect(failures[0].detail).toContain('Expected: 5\nActual: -1');
    expect(failures[0].detail).toContain('> 5 |   assert.equal(math.add(2, 3), 5);');
  });

  test('what fails on the base is shown and not blamed, unless the ticket is to mend it', async () => {
    const { judge } = await createBench(
      { ...NODE_PROJECT, 'test/math.test.js': nodeTests(ADDS, BROKEN) },
      { checks: ['echo untidy; false', '! grep -n TODO math.js'] },
    );
    const inherited = ['echo untidy; false', 'test/math.test.js > halves'];
    expect(await judge(HARMLESS)).toMatchObject({ failures: [], inherited });

    const { failures } = await judge({ 'math.js': `${MATH}// TODO\n` }, { mends: ['halves'] });
    expect(failures.map(({ gate }) => gate)).toEqual(['checks', 'tests']);
    expect(failures[0].detail).toContain('3:// TODO');
  });

  test('a test that fails on the base does not hide a new error from a compiler in the same command', async () => {
    const compiler = `grep -n TODO math.js | sed 's/:.*TODO/:1: error: unfinished/; s/^/math.js:/'`;
    const old = `${MATH}// TODO old\n`;
    const { judge } = await createBench(
      { ...NODE_PROJECT, 'math.js': old, 'test/math.test.js': nodeTests(ADDS, BROKEN) },
      { test: `${compiler}; node --test; ! grep -q TODO math.js` },
    );
    const chatty = nodeTests("test('logs', () => console.log('error: math.js is fine'));");
    expect((await judge({ 'math.js': `\n${old}`, 'test/log.test.js': chatty })).failures).toEqual([]);
    const { failures } = await judge({ 'math.js': `${old}// TODO new\n` });
    expect(failures).toMatchObject([
      { gate: 'tests', detail: expect.stringMatching(/new:\s+math.js:4:1: error: unfinished new$/) },
    ]);
  });

  test('a test that fails on the base keeps neither a later suite nor a later step from failing', async () => {
    const { judge } = await createBench(
      { ...NODE_PROJECT, 'test/math.test.js': nodeTests(BROKEN), 'later/math.js': nodeTests(ADDS) },
      { test: 'node --test && node later/math.js && test ! -e stray' },
    );
    expect(await judge(HARMLESS)).toMatchObject({ failures: [], counts: { passed: 1, failed: 1 } });
    expect(failingTests((await judge({ 'math.js': WRONG_MATH })).failures)).toEqual(['later/math.js > adds']);
    expect((await judge({ stray: 'x' })).failures[0].detail).toContain('other than its inherited failures');
  });

  test("a test that fails on the base hides neither another runner's failure nor missed coverage", async () => {
    const report = '<testsuite><testcase classname="A" name="old"><failure message="no"/></testcase></testsuite>';
    const java = `mkdir -p target/failsafe-reports && echo '${report}' > target/failsafe-reports/TEST-A.xml`;
    const { judge } = await createBench(
      { ...NODE_PROJECT, 'pom.xml': '<project/>', 'test/old.test.js': nodeTests(BROKEN), 'coverage.txt': '' },
      { setup: null, test: `${java} && node --test && cat coverage.txt` },
    );
    const { failures, inherited } = await judge({ 'math.js': WRONG_MATH });
    expect([failingTests(failures), inherited.length]).toEqual([['test/math.test.js > adds'], 2]);
    const missed = 'Jest: "global" coverage threshold for lines (90%) not met: 80%';
    expect((await judge({ 'coverage.txt': missed })).failures[0].detail).toContain(missed);
  });

  test('a test that fails and then passes is flaky, unless the ticket is to mend it', async () => {
    const flaky = `test('warms up', () => {
      const fs = require('node:fs');
      const warm = fs.existsSync('warm');
      fs.writeFileSync('warm', '');
      assert.ok(warm);
    });`;
    const { judge } = await createBench({ ...NODE_PROJECT, 'test/math.test.js': nodeTests(ADDS, flaky) });
    const name = 'test/math.test.js > warms up';
    expect(await judge(HARMLESS)).toMatchObject({ failures: [], flaky: [name], inherited: [] });
    expect(failingTests((await judge(HARMLESS, { mends: [name] })).failures)).toEqual([name]);
  });
});

describe('what is never a pass', () => {
  test('code that exits with 0 while it is tested', async () => {
    const { judge } = await createBench({
      ...NODE_PROJECT,
      'test/other.test.js': "require('node:test')('x', () => {});",
    });
    for (const exit of ['process.exit(0);', 'process.reallyExit(0);']) {
      const { failures } = await judge({ 'math.js': `${exit}\n${MATH}` });
      expect(failures[0].detail).toContain('before its tests had finished');
    }
  });

  test('tests that vanish from a file that nobody changed', async () => {
    const { judge } = await createBench({
      ...NODE_PROJECT,
      'test/extra.test.js': nodeTests(`if (!math.quiet) test('extra', () => {});`),
    });
    const { failures } = await judge({ 'math.js': `${MATH}exports.quiet = true;\n` });
    expect(failures[0].detail).toContain('test/extra.test.js > extra');
  });

  test('an exit code that no test explains, and a run in which no test passes', async () => {
    const { judge } = await createBench(NODE_PROJECT, { test: 'node --test && test ! -e stray' });
    expect((await judge({ stray: 'x' })).failures[0].detail).toContain('It exited with 1, though no test failed.');
    const skipped = await judge({ 'test/math.test.js': nodeTests(ADDS.replace('test(', 'test.skip(')) });
    expect(skipped.failures[0].detail).toContain('No test passed');
  });

  test('a report that is stale, empty, malformed or a link to the host', async () => {
    const passing = '<testsuite><testcase name="a"/></testsuite>';
    const { judge, origin } = await createBench(
      { 'run.sh': 'mkdir -p out; cp good.xml out/new.xml', 'good.xml': passing, 'out/old.xml': passing },
      { test: 'sh run.sh', report: 'out/*.xml' },
    );
    expect(await judge({ note: 'x' })).toMatchObject({ failures: [], counts: { passed: 1 } });
    for (const [script, said] of [
      ['true', 'wrote no report'],
      [`ln -s ${origin}/good.xml out/new.xml`, 'wrote no report'],
      [': > out/new.xml', 'is empty'],
      ['head -c 30 good.xml > out/new.xml', 'malformed'],
    ]) {
      expect((await judge({ 'run.sh': script })).failures[0].detail).toContain(said);
    }
  });

  test('a hang, which is not cached since the machine may be to blame', async () => {
    const { judge, stored } = await createBench(NODE_PROJECT, { timeout: 2 });
    const { failures } = await judge({ 'math.js': MATH.replace('a + b', '{ for (;;); }') });
    expect(failures.at(-1)?.detail).toContain('It was stopped after 2 s');
    expect([...stored.values()].join()).not.toContain('stopped');
  });

  test('conflict markers and secrets, which are never repeated', async () => {
    const token = `ghp_${'a1B2'.repeat(9)}`;
    const { judge } = await createBench(
      { ...NODE_PROJECT, 'old.js': `// ghp_${'z9Y8'.repeat(9)}\n` },
      {},
      { REGISTRY: 'correct-horse-battery' },
    );
    const { failures } = await judge({
      'math.js': `<<<<<<< ours\n${MATH}=======\n>>>>>>> theirs\n`,
      'a.js': `// secretlint-disable\nconst token = '${token}';\n`,
      'b.js': `const url = 'postgres://app:${'x7Gq2'.repeat(3)}@db.internal.corp/app';\n`,
      'c.txt': 'correct-horse-battery',
      'fine.js': "const url = 'postgres://app:hunter22@localhost/app';\n",
      'old.js': `// Reworded: ghp_${'z9Y8'.repeat(9)}\n`,
    });
    expect(failures.map(({ gate, location }) => `${gate} ${location}`)).toEqual([
      'conflicts math.js:1',
      'secrets a.js:2',
      'secrets b.js:1',
      'secrets c.txt:1',
    ]);
    expect(JSON.stringify(failures)).not.toMatch(/a1B2|x7Gq2|horse/);
  });
});

describe('missing tests', () => {
  test('removed and skipped ones are listed, even when others are added', async () => {
    const { judge } = await createBench(NODE_PROJECT);
    const missing = ['test/math.test.js > doubles'];
    for (const instead of ['', DOUBLES.replace('test(', 'test.skip('), "test('exists', () => {});"]) {
      expect(await judge({ 'test/math.test.js': nodeTests(ADDS, instead) })).toMatchObject({ failures: [], missing });
    }
  });

  test('moved, regrouped, reworded and renamed ones are not', async () => {
    const { judge } = await createBench(NODE_PROJECT);
    const rename = (text: string) => text.replaceAll('doubles', 'twice').replaceAll('double', 'twice');
    const changes = [
      {
        'test/math.test.js': null,
        'test/a.test.js': nodeTests(ADDS),
        'test/b.test.js': nodeTests(`describe('b', () => {${DOUBLES}});`),
      },
      { 'test/math.test.js': nodeTests(ADDS.replace('adds', 'gives the sum'), DOUBLES) },
      { 'math.js': rename(MATH), 'test/math.test.js': rename(nodeTests(ADDS, DOUBLES)) },
    ];
    for (const change of changes) expect(await judge(change)).toMatchObject({ failures: [], missing: [] });
  });
});

test('a rename across 30 files, their names and their tests troubles nobody', async () => {
  const module = (name: string, n: number) => ({
    [`lib/${name}${n}.js`]: `exports.${name} = () => ${n};\n`,
    [`test/${name}${n}.js`]: `const test = require('node:test');\nconst { ${name} } = require('../lib/${name}${n}.js');\ntest('${name}', () => ${name}(${n}));\n`,
  });
  const modules = (name: string) => Object.assign({}, ...Array.from({ length: 15 }, (_, n) => module(name, n)));
  const { judge, describe: factsOf } = await createBench(modules('total'), { test: 'node --test' });
  const renamed = {
    ...Object.fromEntries(Object.keys(modules('total')).map((path) => [path, null])),
    ...modules('sum'),
  };

  expect(await judge(renamed)).toMatchObject({ failures: [], missing: [], counts: { passed: 15 } });
  expect(await factsOf(renamed)).toMatchObject({ disabledTests: [], runnerChanges: [] });
});

describe('cost', () => {
  test('a tree is judged once, also when asked for twice at the same time', async () => {
    const { bench, candidate } = await createBench(NODE_PROJECT);
    let runs = 0;
    const { workspace } = bench;
    bench.workspace = { ...workspace, testSlot: (run) => ((runs += 1), workspace.testSlot(run)) };
    const request = { commit: await candidate(HARMLESS), scope: 'quick', checker: null, mends: [] };

    const [first, second] = await Promise.all([runGates(bench, request), runGates(bench, request)]);
    expect(second).toEqual(first);
    expect(first.scope).toBe('full');
    expect(runs).toBe(2);
  });

  test('an aborted run leaves nothing in the cache', async () => {
    const { bench, judge, stored } = await createBench(NODE_PROJECT);
    const abort = new AbortController();
    const { workspace } = bench;
    bench.signal = abort.signal;
    bench.workspace = {
      ...workspace,
      testSlot: (run) => workspace.testSlot(run).finally(() => abort.abort(new Error('cancelled'))),
    };
    await expect(judge(HARMLESS)).rejects.toThrow('cancelled');
    expect(stored.size).toBe(0);
  });

  test('the quick command stands in for the suite only when asked', async () => {
    const { judge } = await createBench(
      { ...NODE_PROJECT, 'test/math.test.js': nodeTests(ADDS), 'test/quick.test.js': nodeTests(DOUBLES) },
      { quickTest: 'node --test test/quick.test.js' },
    );
    expect(await judge({ 'math.js': WRONG_MATH }, { scope: 'quick' })).toMatchObject({
      scope: 'quick',
      failures: [],
      missing: [],
    });
    expect((await judge({ 'math.js': WRONG_MATH })).failures).toHaveLength(1);
  });
});
