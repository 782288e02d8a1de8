import { expect, test } from 'vitest';
import { createProject, isInstalled, outputOf, writeAll } from '../testing/project.ts';
import { archive, PYTHON_SOURCE, serveRepository } from '../testing/registry.ts';

const PACKAGE = {
  'package.json': '{ "name": "own", "version": "1.0.0" }',
  'index.js': 'console.log("fetched")',
  ...PYTHON_SOURCE,
  'Cargo.toml': '[package]\nname = "own"\nversion = "1.0.0"\n',
  'src/lib.rs': 'pub const WORD: &str = "fetched";',
};

const node = (setup) => ({
  setup,
  path: 'package.json',
  manifest: (url) => JSON.stringify({ name: 'app', dependencies: url ? { own: `git+${url}` } : {} }),
  probe: 'node -e "require(\'own\')"',
});
const python = (setup) => ({
  setup,
  path: 'pyproject.toml',
  manifest: (url) => `[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.9"
dependencies = [${url ? `"own @ git+${url}"` : ''}]\n[tool.poetry]\npackage-mode = false\n`,
  probe: 'python -c "import own"',
});
const TOOLS = {
  npm: node('npm install --no-package-lock'),
  pnpm: node('pnpm install --no-lockfile'),
  yarn: node('yarn install --no-lockfile'),
  uv: { ...python('uv sync'), files: { 'uv.lock': 'version = 1\nrequires-python = ">=3.9"\n' } },
  poetry: python('poetry install'),
  pip: {
    ...python('python3 -m venv .venv && .venv/bin/pip install -r requirements.txt'),
    path: 'requirements.txt',
    manifest: (url) => (url ? `own @ git+${url}\n` : '# None yet\n'),
  },
  cargo: {
    setup: 'cargo fetch && rm Cargo.lock',
    path: 'Cargo.toml',
    manifest: (url) =>
      `[package]\nname = "app"\nversion = "1.0.0"\nedition = "2021"\n[dependencies]\n${url ? `own = { git = "${url}" }` : ''}`,
    files: { 'src/main.rs': 'fn main() { println!("{}", own::WORD); }' },
    probe: 'cargo run -q',
  },
};

test.for(Object.entries(TOOLS))('%s fetches from git only once that is approved', async ([tool, use], { skip }) => {
  skip(!isInstalled(tool), `${tool} is not installed`);
  const { setup, path, manifest, probe, files } = use;
  const [source, other] = await Promise.all([serveRepository(PACKAGE), serveRepository(PACKAGE)]);
  const approved = [];
  const project = await createProject({ ...files, [path]: manifest() }, { settings: { setup }, approved });
  const commit = await project.candidate({ [path]: manifest(source.url) });

  const { unapproved } = await (await project.checkout(commit)).install();
  expect([unapproved.sources, source.requests]).toEqual([[expect.stringContaining(source.url)], []]);

  approved.push(unapproved.key);
  const coder = await project.checkout(commit);
  expect(await coder.syncDependencies()).toBeNull();
  expect(await outputOf(coder, probe)).toBe('fetched');

  writeAll(coder.root, { [path]: manifest(other.url) });
  expect((await coder.syncDependencies())?.unapproved?.sources).toEqual([expect.stringContaining(other.url)]);
  expect(other.requests).toEqual([]);
});

test('a new tarball is opened only once it is approved, and so is a changed one', async () => {
  const approved = [];
  const { setup, manifest, probe } = TOOLS.npm;
  const project = await createProject({ 'package.json': manifest() }, { settings: { setup }, approved });
  const tarball = (code) =>
    archive('tar', { 'package/package.json': PACKAGE['package.json'], 'package/index.js': code });
  const coder = await project.checkout(
    await project.candidate({
      'package.json': '{ "dependencies": { "own": "file:own.tgz" } }',
      'own.tgz': tarball(PACKAGE['index.js']),
    }),
  );
  const { unapproved } = await coder.syncDependencies();
  expect(unapproved.sources).toEqual(['The tarball own.tgz (own.tgz)']);

  approved.push(unapproved.key);
  writeAll(coder.root, { 'package.json': '{ "dependencies": { "own": "file:own.tgz" }, "private": true }' });
  expect([await coder.syncDependencies(), await outputOf(coder, probe)]).toEqual([null, 'fetched']);
  writeAll(coder.root, { 'own.tgz': tarball('other') });
  expect(await coder.syncDependencies()).toHaveProperty('unapproved');
});
