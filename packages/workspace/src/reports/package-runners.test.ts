import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { temporaryFolder, writeAll } from '../testing/project.ts';
import { readRun } from './read-report.ts';
import { installRecorders } from './recorders.ts';

const TOOLS = fileURLToPath(new URL('../../../../node_modules/.bin', import.meta.url));

const PATH = `${TOOLS}:${process.env.PATH}`;

const TESTS = `describe('math', () => {
  it('adds', () => require('node:assert').deepStrictEqual({ sum: 1 + 1 }, { sum: 31 }));
  it('is fine', () => require('node:assert').doesNotMatch(process.argv.join(' '), /jest.cjs/));
  it.skip('waits', () => {});
});`;

// These run outside the sandbox, which does not show this project's own packages.
async function record(script, tests) {
  const [project, recorders] = [temporaryFolder(), temporaryFolder()];
  writeAll(project, { 'package.json': JSON.stringify({ scripts: { test: script } }), 'test/math.test.js': tests });
  await installRecorders(recorders);
  const env = {
    PATH,
    HOME: project,
    TMPDIR: temporaryFolder(),
    CI: 'true',
    TERM: 'dumb',
    npm_config_update_notifier: 'false',
  };
  const { stderr, status } = spawnSync('bash', [join(recorders, 'run.sh'), 'npm test', '', 'go-on'], {
    cwd: project,
    env,
    encoding: 'utf8',
  });

  const journals = readdirSync(join(recorders, 'results')).map((name) =>
    readFileSync(join(recorders, 'results', name), 'utf8'),
  );
  expect(status, stderr).toBe(0);
  return { report: readRun({ files: [], journals, output: '' }), stderr, file: join(project, 'test/math.test.js') };
}

test.for([
  ['vitest', 'vitest --globals --bail=1'],
  ['mocha', 'mocha --bail --reporter dot'],
  ['jest', 'NODE_OPTIONS=--experimental-vm-modules jest --bail'],
])('%s', async ([runner, script], { skip }) => {
  skip(!PATH.split(':').some((folder) => existsSync(join(folder, runner))), `${runner} is not on PATH`);
  const { report, stderr, file } = await record(script, TESTS);
  expect(report, stderr).toMatchObject({
    fault: null,
    tests: [
      { file, title: 'math > adds', outcome: 'failed', message: expect.stringContaining('31') },
      { file, title: 'math > is fine', outcome: 'passed' },
      { file, title: 'math > waits', outcome: 'skipped' },
    ],
  });
});

test('an error that Vitest catches outside any test is a failure of its file', async () => {
  const leaks =
    "it('leaks', () => { Promise.reject(new Error('lost')); return new Promise((done) => setTimeout(done)); });";
  const { report, file } = await record('vitest --globals', leaks);
  expect(report.tests).toMatchObject([
    { title: 'leaks', outcome: 'passed' },
    { file, title: '', outcome: 'failed', message: expect.stringContaining('lost') },
  ]);
});
