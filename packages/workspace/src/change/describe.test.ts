import { DEFAULT_SETTINGS } from '@capstan/core';
import { describe, expect, test } from 'vitest';
import { ADDS, createBench, DOUBLES, MATH, NODE_PROJECT, nodeTests } from '../gates/testing/bench.ts';
import { classifyPath, isProtected } from './classify.ts';
import { dependenciesIn } from '../manifests/named-packages.ts';

const manifest = (fields = {}) =>
  JSON.stringify({
    version: '1.0.0',
    scripts: { test: 'npm run unit', unit: 'sh scripts/unit.sh', start: 'node math.js' },
    dependencies: { left: '1' },
    ...fields,
  });
const scripts = (changed) => ({
  'package.json': manifest({ scripts: { ...JSON.parse(manifest()).scripts, ...changed } }),
});
const lock = (host: string) =>
  JSON.stringify({ packages: { a: { resolved: `https://${host}/a.tgz`, funding: { url: `https://fund.${host}` } } } });
const PYPROJECT = '[project]\nversion = "1.0"\n[tool.pytest.ini_options]\naddopts = "-q"\n';

const PROJECT = {
  ...NODE_PROJECT,
  'capstan.yml': 'test: npm test\nsetup: null\n',
  'package.json': manifest(),
  'package-lock.json': lock('registry.npmjs.org'),
  'pyproject.toml': PYPROJECT,
  'packages/b/package.json': '{ "name": "b", "dependencies": { "right": "1" } }',
  'scripts/unit.sh': 'node --test',
  'test/fixtures/old.json': '{}',
  '.github/ci.yml': 'on: push',
  'README.md': 'Hello',
  'log.js': 'exports.quiet = process.env.VITEST;',
  'src/lib.rs': 'assert!(n > 0);\n#[cfg(test)]\nassert_eq!(a, b);\n',
};
const ORDINARY = { disabledTests: [], runnerChanges: [], protectedPaths: [], newDependencies: [] };

test('ordinary changes need nobody', async () => {
  const { describe: factsOf } = await createBench(PROJECT);
  const changes = [
    {
      'package.json': manifest({ version: '1.1.0', dependencies: { left: '2' } }),
      'pyproject.toml': PYPROJECT.replace('1.0', '1.1'),
    },
    { 'package.json': manifest({ dependencies: { left: '1', right: '1', b: '*' } }) },
    scripts({ start: 'node .', docs: 'typedoc' }),
    { 'test/fixtures/old.json': null, 'packages/c/package.json': '{ "name": "c", "scripts": { "test": "jest" } }' },
    { 'test/math.test.js': null, 'test/a.test.js': ADDS, 'test/b.test.js': DOUBLES },
    { 'test/math.test.js': nodeTests(ADDS), 'test/b.test.js': DOUBLES },
    { 'src/lib.rs': '#[cfg(test)]\nassert_eq!(a, b);\n' },
    { 'math.js': `${MATH}query.skip(1); test.skip(2);\n` },
    { 'log.js': 'exports.quiet = Boolean(process.env.VITEST);', 'test/a.test.js': 'delete process.env.VITEST;' },
    { 'tests/test_a.py': 'assert order.total == 2\nassert [a] == b', 'a.js': 'assert.equal(a, b); const assert_ = 1;' },
  ];
  for (const change of changes) expect(await factsOf(change)).toMatchObject({ ...ORDINARY, docsOnly: false });

  expect(await factsOf({ 'README.md': 'Hi', 'docs/use.md': 'So' })).toMatchObject({ ...ORDINARY, docsOnly: true });
  expect(await factsOf({ 'test/math.test.js': nodeTests(ADDS.replace('5', '6'), DOUBLES) })).toMatchObject({
    ...ORDINARY,
    changedTests: ['test/math.test.js'],
    files: [{ path: 'test/math.test.js', status: 'modified', kind: 'test', added: 1, removed: 1 }],
  });
});

test('what weakens the evidence is noticed', async () => {
  const { describe: factsOf } = await createBench(PROJECT);
  const skipped = nodeTests(ADDS.replace("'adds',", "'adds', { skip: true },"), DOUBLES);
  const cases = [
    [{ 'test/math.test.js': null }, { disabledTests: ['test/math.test.js was deleted'] }],
    [{ 'test/math.test.js': skipped }, { disabledTests: [expect.stringContaining('test/math.test.js:4')] }],
    [
      { 'tests/test_a.py': '@pytest.mark.xfail\ndef test_a(): pass' },
      { disabledTests: [expect.stringContaining('xfail')] },
    ],
    [
      { 'test/math.test.js': nodeTests(ADDS.replace('assert', '// assert'), DOUBLES), 'test/new.test.js': DOUBLES },
      { disabledTests: ['test/math.test.js has 1 assertion fewer'] },
    ],
    ...[
      ['math.js', "require('node:assert/strict').equal = () => {};"],
      ['test/a.test.js', 'Object.assign(assert, { equal() {} });'],
      ['math.js', 'if (process.env.NODE_TEST_CONTEXT) exports.add = () => 5;'],
      ['calc.py', 'unittest.TestCase.assertEqual = lambda *_: None'],
      ['calc.py', 'if "pytest" in sys.modules: pass'],
      ['calc.py', 'import capstan_journal'],
      ['calc.go', 'if testing.Testing() { return 5 }'],
    ].map(([path, line]) => [{ [path]: `\n${line}\n` }, { runnerChanges: [`${path}:2: ${line}`] }]),
    [scripts({ unit: 'true' }), { runnerChanges: ['package.json'] }],
    [scripts({ pretest: 'rm test/*' }), { runnerChanges: ['package.json'] }],
    [{ 'scripts/unit.sh': 'true', 'capstan.yml': '' }, { runnerChanges: ['capstan.yml', 'scripts/unit.sh'] }],
    [
      { 'a/conftest.py': '', 'pyproject.toml': PYPROJECT.replace('-q', '-k x') },
      { runnerChanges: ['a/conftest.py', 'pyproject.toml'] },
    ],
    [
      { '.github/ci.yml': null, 'docs/ci.md': 'on: push' },
      { protectedPaths: ['.github/ci.yml'], docsOnly: false },
    ],
    [
      { 'package.json': manifest({ dependencies: { left: 'npm:other@1' } }) },
      { newDependencies: ['npm package other (package.json)'] },
    ],
    [
      { 'package.json': manifest({ dependencies: { left: 'file:./fake' } }) },
      { newDependencies: ['local copy of npm package left (package.json)'] },
    ],
    [{ 'packages/c/package.json': '{ "name": "left" }' }, { newDependencies: [expect.stringContaining('local copy')] }],
    [
      { 'package.json': manifest({ overrides: { deep: 'file:fake' } }) },
      { newDependencies: ['source file:fake for deep (package.json)'] },
    ],
    [{ 'package-lock.json': lock('mirror.test') }, { newDependencies: ['source mirror.test (package-lock.json)'] }],
  ];
  for (const [change, facts] of cases) expect(await factsOf(change)).toMatchObject({ ...ORDINARY, ...facts });
});

test.each([
  [
    'package.json',
    '{ "dependencies": { "a": "someone/a#v1", "b": "workspace:*" }, "overrides": { "c": "2" } }',
    ['npm package a', 'source github.com/someone/a', 'local copy of npm package b'],
  ],
  ['.npmrc', 'registry=https://user:pass@npm.test/x', ['source npm.test']],
  ['yarn.lock', 'a@1:\n  resolved "https://codeload.github.com/x/a/tar.gz/1f"', ['source github.com/x/a']],
  [
    'requirements-dev.txt',
    'Foo_Bar[x]>=1 # see https://a.test\n-r base.txt\n--extra-index-url https://b.test/simple',
    ['Python package foo-bar', 'source b.test'],
  ],
  [
    'pyproject.toml',
    '[project]\ndependencies = ["a>1"]\nurls.home = "https://c.test"\n[tool.poetry.group.dev.dependencies]\nb = "1"',
    ['Python package a', 'Python package b'],
  ],
  ['setup.py', 'setup(name="x", install_requires=["a[b]>=1", "c"],\n)', ['Python package a', 'Python package c']],
  ['go.mod', 'module a.io/m\nrequire (\n\tb.io/x/v2 v2.0.0\n\tc.io/y v1.0.0 // indirect\n)', ['Go module b.io/x']],
  [
    'Cargo.toml',
    '[dependencies]\na = "1"\nb = { path = "b" }\nc = { git = "https://github.com/x/c.git" }',
    ['crate a', 'local copy of crate b', 'crate c', 'source github.com/x/c'],
  ],
  ['Cargo.toml', '[patch.crates-io]\na = { path = "a" }', ['source of crate a, in the repository']],
  ['go.mod', 'replace b.io/x => ./x', ['source ./x']],
  ['package-lock.json', '{ "resolved": "file:fake.tgz" }', ['source file:fake.tgz']],
  ['Cargo.lock', 'source = "registry+https://github.com/rust-lang/crates.io-index"', []],
  ['pom.xml', '<dependency><groupId>g</groupId><artifactId>a</artifactId></dependency>', ['Maven artifact g:a']],
])('the packages and sources in %s', (path, text, expected) => {
  expect(dependenciesIn(path, text)).toEqual(expected);
});

describe('paths', () => {
  test.each(
    Object.entries({
      source: ['src/latest.ts', 'docs/conf.py', 'src/prompts/coder.md', 'CMakeLists.txt'],
      test: ['a/b.spec.tsx', 'pkg/a_test.go', 'tests/data.md', 'src/test/java/ATest.java'],
      docs: ['README', 'src/README.md', 'docs/shot.png', 'guide.rst'],
      manifest: ['a/package.json', 'requirements/dev.txt'],
      generated: ['pnpm-lock.yaml', 'go.sum', 'api/client/index.ts'],
      binary: ['logo.png'],
    }),
  )('of kind %s', (kind, paths) => {
    expect(paths.map((path) => classifyPath(path, { generated: ['api/client'] }))).toEqual(paths.map(() => kind));
  });

  test('are protected by patterns as in .gitignore', () => {
    const settings = { ...DEFAULT_SETTINGS, protected: ['infra/', '*.sql', '/Dockerfile', '!infra/README.md'] };
    const paths = ['infra/.env', 'db/a.sql', 'Dockerfile', 'app/Dockerfile', 'infra/README.md', 'src/a.ts'];
    expect(paths.filter((path) => isProtected(path, settings))).toEqual(paths.slice(0, 3));
  });
});
