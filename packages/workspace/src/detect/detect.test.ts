import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createBench } from '../gates/testing/bench.ts';
import { temporaryFolder } from '../testing/project.ts';
import { detectCommands } from './detect.ts';
import { requireToolchains } from './toolchains.ts';

const treeOf = (files) => ({
  paths: Object.keys(files),
  has: (path) => path in files,
  read: async (path) => (typeof files[path] === 'object' ? JSON.stringify(files[path]) : (files[path] ?? null)),
});

const tested = { scripts: { test: 'vitest' } };
const app = { ...tested, devDependencies: { vitest: '4' } };
const PYTEST = { 'tests/test_a.py': 'def test_a(): pass' };
const PIP = 'python3 -m venv --system-site-packages .venv && .venv/bin/python -m pip install';

test.each([
  ['npm with nothing to install', { 'package.json': tested }, undefined, 'npm test'],
  ['npm with a lock file', { 'package.json': app, 'package-lock.json': '' }, 'npm ci', 'npm test'],
  ['npm without one', { 'package.json': app }, 'npm install --no-package-lock', 'npm test'],
  [
    "npm's placeholder",
    { 'package.json': { scripts: { test: 'echo "Error: no test specified" && exit 1' } } },
    undefined,
    undefined,
  ],
  ['Yarn 1', { 'package.json': app, 'yarn.lock': '' }, 'yarn install --frozen-lockfile', 'yarn test'],
  [
    'Yarn 4',
    { 'package.json': { ...app, packageManager: 'yarn@4.1.0' }, 'yarn.lock': '' },
    'yarn install --immutable',
    'yarn test',
  ],
  [
    'a pnpm workspace',
    { 'package.json': {}, 'pnpm-workspace.yaml': '', 'pnpm-lock.yaml': '', 'a/package.json': tested },
    'pnpm install --frozen-lockfile',
    'pnpm --recursive --no-bail run test',
  ],
  [
    'turbo',
    {
      'package.json': { workspaces: ['a'], devDependencies: { turbo: '2' } },
      'package-lock.json': '',
      'turbo.json': { tasks: { test: {} } },
      'a/package.json': tested,
    },
    'npm ci',
    'turbo run test --continue',
  ],
  [
    'plain pytest',
    { ...PYTEST, 'pyproject.toml': '[project]\nname = "a"', 'requirements.txt': '# None' },
    undefined,
    'python3 -m pytest',
  ],
  [
    'requirements',
    { ...PYTEST, 'requirements-dev.txt': 'pytest' },
    `${PIP} -r requirements-dev.txt`,
    'python3 -m pytest',
  ],
  [
    'an editable package',
    {
      ...PYTEST,
      'pyproject.toml': '[project]\ndependencies = ["attrs"]\n[project.optional-dependencies]\ntest = ["pytest"]',
    },
    `${PIP.replace('--system-site-packages ', '')} -e '.[test]'`,
    'python3 -m pytest',
  ],
  ['uv', { ...PYTEST, 'pyproject.toml': '', 'uv.lock': '' }, 'uv sync --frozen', 'python3 -m pytest'],
  [
    'Poetry',
    { ...PYTEST, 'pyproject.toml': '', 'poetry.lock': '' },
    expect.stringContaining('poetry install'),
    'python3 -m pytest',
  ],
  ['unittest', { 'test_a.py': 'import unittest' }, undefined, 'python3 -m unittest discover'],
  ['Django', { 'manage.py': '', 'requirements.txt': 'django' }, `${PIP} -r requirements.txt`, 'python3 manage.py test'],
  ['Go', { 'go.mod': 'module a\nrequire b.io/c v1.0.0' }, expect.stringContaining('go mod download'), 'go test ./...'],
  [
    'Cargo with nothing to fetch',
    { 'Cargo.toml': '[dependencies]\n\n[lib]' },
    undefined,
    'cargo test --workspace --no-fail-fast',
  ],
  [
    'Cargo',
    { 'Cargo.toml': '[dependencies]\nrand = "1"', 'Cargo.lock': '' },
    'cargo fetch --locked',
    expect.stringContaining('cargo test'),
  ],
  ['Maven', { 'pom.xml': '' }, expect.stringContaining('mvn'), 'mvn --batch-mode --offline --fail-at-end test'],
  ['make', { Makefile: 'all:\n\tcc a.c\ncheck: all\n\t./a.out' }, undefined, 'make check'],
  [
    'two languages',
    { 'package.json': tested, 'go.mod': '' },
    expect.stringMatching(/^\(go vet/),
    'failed=0; npm test || failed=1; go test ./... || failed=1; exit $failed',
  ],
])('%s', async (_, files, setup, command) => {
  expect(await detectCommands(treeOf(files))).toEqual({ setup, test: command });
});

test('a Python package under src is importable without being installed', async () => {
  expect((await detectCommands(treeOf({ ...PYTEST, 'src/a/__init__.py': '' }))).env).toEqual({ PYTHONPATH: 'src' });
});

describe('toolchains', () => {
  const requireFor = async (files) => {
    const { mirror, base, bench } = await createBench(files);
    return () => requireToolchains(mirror, base, bench.settings);
  };
  const needing = (node: string) => ({ 'package.json': JSON.stringify({ ...tested, engines: { node } }) });

  test('one that is too old is named, and one that is newer is accepted', async () => {
    await expect((await requireFor(needing('>=99')))()).rejects.toThrow('package.json needs Node.js 99.0.0 or later');
    await expect((await requireFor(needing('^18')))()).resolves.toBeUndefined();
  });

  test('one that is missing is named', async () => {
    const check = await requireFor({ 'go.mod': 'module a\n' });
    const onlyGit = temporaryFolder();
    symlinkSync(execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim(), join(onlyGit, 'git'));
    vi.stubEnv('PATH', onlyGit);
    onTestFinished(() => vi.unstubAllEnvs());
    await expect(check()).rejects.toThrow('This repository needs Go, which the worker does not have');
  });
});
