import { expect, test } from 'vitest';
import { defused } from './declarations.ts';
import { newSourcesIn } from './sources.ts';

const trusted = {
  claims: new Set(['github:team/known']),
  origins: ['https://packages.team.test', 'https://github.com'],
  has: (path: string) => path === 'libs/a/package.json',
};
const npm = (range: string) => [
  'package.json',
  JSON.stringify({ homepage: 'https://other.test', dependencies: { name: range } }),
];
const lock = (entry: object) => ['package-lock.json', JSON.stringify({ packages: { 'node_modules/a': entry } })];
const pom = (version: string) => [
  'pom.xml',
  `<project><dependencies><dependency><groupId>a.b</groupId>${version}</dependency></dependencies></project>`,
];

test.each([
  pom('<version>${b.version}</version>'),
  ...[
    '^1.2',
    'latest',
    'npm:@scope/b@2',
    'workspace:*',
    'file:libs/a',
    'github:team/known',
    'https://packages.team.test/a.tgz',
  ].map(npm),
  lock({
    resolved: 'https://registry.npmjs.org/a/-/a-1.tgz',
    funding: { url: 'https://other.test' },
    bin: { a: 'bin/a' },
  }),
  lock({ resolved: 'libs/a', link: true }),
  ['requirements.txt', 'a[b]>=1,<2 ; python_version < "3.12"  # see https://other.test\r\n-r base.txt\n'],
  [
    'Cargo.toml',
    '[package]\nrepository = "https://other.test/a.git"\n[dependencies]\ngit = "1"\nb = { path = "../b" }',
  ],
])('%s may hold %s', (path, text) => {
  expect(newSourcesIn(path, text, trusted)).toEqual([]);
});

test.each([
  ...['${env.TOKEN}', '$<!-- -->{TOKEN}', '&#36;{TOKEN}'].map((version) => pom(`<version>${version}</version>`)),
  pom('<metadata><![CDATA[</metadata><build>]]></metadata>'),
  ...[
    'user/repo',
    'github:user/repo',
    'git@other.test:a',
    'https://GitHub.com:443/user/repo',
    'https://other.test/a.tgz',
    'https://repo1.maven.org/a.tgz',
    'https://packages.team.test@other.test/a',
    'exec:./a.js',
    'file:../..',
    'file:/sandbox/home',
  ].map(npm),
  lock({ resolved: 'https://other.test/a.tgz' }),
  lock({ dependencies: { bin: 'user/repo' } }),
  ['yarn.lock', 'a@^1:\n  version "1.0.0"\n  resolved "https://other.test/a.tgz#1"\n'],
  ['pnpm-lock.yaml', 'packages:\n  a@1:\n    resolution: { tarball: "https://other.test/a.tgz" }'],
  ...['--index-url https://${TOKEN}@packages.team.test', '-e .', 'a @ https://pypi.org/a.zip', 'a.tar.gz'].map(
    (line) => ['requirements.txt', line],
  ),
  ['pyproject.toml', '[tool.uv.sources]\na = { git = "https://packages.team.test/a" }'],
  ['Cargo.toml', '[dependencies]\na = { git = "https://other.test/a" }'],
])('%s may not hold %s', (path, text) => {
  expect(newSourcesIn(path, text, trusted)).toHaveLength(1);
});

test('an installer sees the packages of a changed manifest, and the programs of the base', () => {
  const changed = {
    dependencies: { a: '1' },
    scripts: { prepare: 'new' },
    packageManager: 'pnpm@https://other.test',
    pnpm: { configDependencies: {} },
  };
  const result = defused('package.json', '{ "scripts": { "prepare": "old" } }', `\uFEFF${JSON.stringify(changed)}`);
  expect(JSON.parse(result ?? '')).toEqual({ dependencies: { a: '1' }, scripts: { prepare: 'old' } });
  expect(
    defused('pyproject.toml', '', '[build-system]\nbuild-backend = "own"\n[project]\ndependencies = ["a"]'),
  ).not.toContain('own');
  expect(defused('setup.py', '', 'import os')).toBeNull();
});

test("Maven sees the libraries of a changed POM, and the base's plugins at the base's versions", () => {
  const build = '<build><plugin><version>${plugin.version}</version></plugin></build>';
  const versions = (n) => `<properties><plugin.version>${n}</plugin.version><a.version>${n}</a.version></properties>`;
  const libraries = '<dependencies><dependency>a</dependency></dependencies>';
  const seen = defused(
    'pom.xml',
    `<project>${build}${versions(1)}</project>`,
    `<project><build>new</build>${versions(2)}${libraries}</project>`,
  );
  expect(seen).toBe(`<project>${build}${versions(1).replace('<a.version>1', '<a.version>2')}${libraries}</project>`);
});
