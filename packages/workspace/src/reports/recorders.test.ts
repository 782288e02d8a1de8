import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { runTests } from '../gates/test-run.ts';
import { createBench, nodeTests } from '../gates/testing/bench.ts';
import { openTree } from '../detect/tree.ts';

/** Runs the detected test command, or the given one, with the real runner. */
async function runOf(files, command?: string) {
  const { bench, checkout, mirror, base } = await createBench(files, command ? { test: command } : {});
  const site = { bench, checkout: await checkout(), tree: await openTree(mirror, base), timeoutMs: 100_000 };
  return runTests(site, bench.settings.test, 'go-on');
}

async function resultsOf(files, command?: string) {
  const { report, output, exitCode } = await runOf(files, command);
  expect({ ...report, exitCode }, output).toMatchObject({ fault: null, exitCode: 0 });
  const failed = report.tests.filter(({ outcome }) => outcome === 'failed');
  return {
    outcomes: report.tests.map(({ name, outcome }) => `${outcome} ${name}`).toSorted(),
    said: failed.map(({ message }) => message).join('\n'),
  };
}

const manifest = (fields) => JSON.stringify({ version: '1.0.0', ...fields });
const isInstalled = (program: string) => !spawnSync(program, ['--version']).error;

test('node:test behind npm workspaces, with its own reporter and NODE_OPTIONS', async () => {
  const member = (name: string, script: string) => ({
    [`${name}/package.json`]: manifest({ name, scripts: { test: script } }),
    [`${name}/math.js`]: 'exports.two = 1;',
    [`${name}/test/math.test.js`]: nodeTests(
      "describe('math', () => { test('two', () => assert.equal(math.two, 2)); test.todo('three'); });",
    ),
  });
  const { outcomes, said } = await resultsOf({
    'package.json': manifest({ workspaces: ['a', 'b'] }),
    ...member('a', 'node --test --test-reporter=spec'),
    ...member('b', 'NODE_OPTIONS=--no-warnings node test/math.test.js'),
  });
  expect(outcomes).toEqual([
    'failed a/test/math.test.js > math > two',
    'failed b/test/math.test.js > math > two',
    'skipped a/test/math.test.js > math > three',
    'skipped b/test/math.test.js > math > three',
  ]);
  expect(said).toContain('Expected: 2\nActual: 1');
});

test('a runner that a test starts is not recorded', async () => {
  const { outcomes } = await resultsOf(
    {
      'fixture.js': "require('node:test')('fails on purpose', () => { throw new Error(); });",
      'a.test.js':
        "require('node:test')('outer', () => { require('node:child_process').spawnSync('node', ['fixture.js']); });",
    },
    'node --test',
  );
  expect(outcomes).toEqual(['passed a.test.js > outer']);
});

test('pytest, with parameters, a file that does not load and a command that sets PYTHONPATH', async () => {
  const { outcomes, said } = await resultsOf(
    {
      'lib/calc.py': 'def double(n):\n    return n + 2\n',
      'tests/test_broken.py': 'import nowhere\n',
      'tests/test_calc.py':
        'import pytest\nfrom calc import double\n\n@pytest.mark.parametrize("n", [3, 2])\ndef test_double(n):\n    assert double(n) == n * 2\n\n@pytest.mark.skip\ndef test_later():\n    pass\n',
    },
    'PYTHONPATH=lib python3 -m pytest -qx',
  );
  expect(outcomes).toEqual([
    'failed tests/test_broken.py',
    'failed tests/test_calc.py::test_double[3]',
    'passed tests/test_calc.py::test_double[2]',
    'skipped tests/test_calc.py::test_later',
  ]);
  expect(said).toContain('5 = double(3)');
});

test('unittest, with subtests', async () => {
  const { outcomes, said } = await resultsOf(
    {
      'tests/test_calc.py':
        'import unittest\n\nclass Calc(unittest.TestCase):\n    def test_fine(self):\n        pass\n\n    def test_each(self):\n        for n in (1, 2):\n            with self.subTest(n=n):\n                self.assertEqual(n, 1)\n',
    },
    'python3 -m unittest discover --failfast -s tests',
  );
  expect(outcomes).toEqual(['failed tests/test_calc.py::Calc.test_each', 'passed tests/test_calc.py::Calc.test_fine']);
  expect(said).toMatch(/n=2[^]*2 != 1/);
});

const LEAVES_A_SERVER = '#[test]\nfn runs() { std::process::Command::new("sleep").arg("999").spawn().unwrap(); }\n';
const CRATE = {
  'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\n\n[lib]\ndoctest = false\n',
  'src/lib.rs': '#[test]\nfn adds() { assert_eq!(1 + 1, 3); }\n#[test]\nfn fine() {}\n',
};

test.runIf(isInstalled('cargo'))('cargo, with a target after the one that fails', async () => {
  const { outcomes, said } = await resultsOf({ ...CRATE, 'tests/later.rs': LEAVES_A_SERVER }, 'cargo test');
  expect(outcomes).toEqual(['failed calc > adds', 'passed calc > fine', 'passed tests/later.rs > runs']);
  expect(said).toMatch(/left: 2\s+right: 3/);
});

test.runIf(isInstalled('cargo'))('a failure that no report shows keeps its exit code', async () => {
  expect(await runOf(CRATE, 'cargo test > log 2>&1')).toMatchObject({ report: null, exitCode: 1 });
});
