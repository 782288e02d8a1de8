import type { SettingsLayer } from '@capstan/core';
import type { Mirror } from '../git/mirror.ts';
import { SetupError } from '../setup-error.ts';
import { detectNode } from './node.ts';
import { detectPython } from './python.ts';
import { parseSettingsFile } from './settings-file.ts';
import { openTree, type Tree } from './tree.ts';

export async function readRepositorySettings(
  mirror: Mirror,
  commit: string,
): Promise<{ file: SettingsLayer; detected: SettingsLayer }> {
  const tree = await openTree(mirror, commit);
  const [name, other] = ['capstan.yml', 'capstan.yaml'].filter((path) => tree.has(path));
  if (other) throw new SetupError('The repository has both capstan.yml and capstan.yaml: keep one.');
  const file = name ? parseSettingsFile((await tree.read(name)) ?? '', name) : {};
  return { file, detected: await detectCommands(tree) };
}

/** The set-up and test commands that the files at the repository's root imply. */
export async function detectCommands(tree: Tree): Promise<SettingsLayer> {
  const found = await Promise.all(
    [detectNode, detectPython, detectGo, detectCargo, detectMaven].map((detect) => detect(tree)),
  );
  const setup = found.flatMap((layer) => layer.setup ?? []).join(' && ');
  const test = everyOneOf(found.flatMap((layer) => layer.test ?? [])) ?? (await detectMake(tree));
  const env = found.find((layer) => layer.env)?.env;
  return { ...(setup && { setup }), ...(test && { test }), ...(env && { env }) };
}

/** One suite's failure must not keep the next from running. */
function everyOneOf(tests: string[]): string | undefined {
  if (tests.length < 2) return tests[0];
  return ['failed=0', ...tests.map((test) => `${test} || failed=1`), 'exit $failed'].join('; ');
}

async function detectGo(tree: Tree): Promise<SettingsLayer> {
  const module = await tree.read('go.mod');
  if (module === null) return {};
  const downloads = /^require\b/m.test(module) && !tree.has('vendor/modules.txt');
  // Every checkout starts from this build cache. Without it, each test run would compile the standard library.
  const compile = '(go vet ./... || true) && go build testing/...';
  return { setup: downloads ? `go mod download && ${compile}` : compile, test: 'go test ./...' };
}

async function detectCargo(tree: Tree): Promise<SettingsLayer> {
  if (!tree.has('Cargo.toml')) return {};
  const manifests = await Promise.all(
    tree.paths.filter((path) => path.endsWith('Cargo.toml')).map((path) => tree.read(path)),
  );
  const downloads = manifests.some((text) => /dependencies(\.[\w-]+)?\]\s*(#.*\s*)*[\w"]/.test(text ?? ''));
  const setup = tree.has('Cargo.lock') ? 'cargo fetch --locked' : 'cargo fetch && rm Cargo.lock';
  return { ...(downloads && { setup }), test: 'cargo test --workspace --no-fail-fast' };
}

async function detectMaven(tree: Tree): Promise<SettingsLayer> {
  if (!tree.has('pom.xml')) return {};
  const maven = `${tree.has('mvnw') ? './mvnw' : 'mvn'} --batch-mode`;
  // Surefire downloads its runner only when it runs tests.
  return { setup: `${maven} --quiet test -Dmaven.test.failure.ignore`, test: `${maven} --offline --fail-at-end test` };
}

async function detectMake(tree: Tree): Promise<string | undefined> {
  const makefile = (await tree.read('GNUmakefile')) ?? (await tree.read('Makefile')) ?? (await tree.read('makefile'));
  const target = ['test', 'tests', 'check'].find((name) => new RegExp(`^${name} *:(?!=)`, 'm').test(makefile ?? ''));
  return target && `make ${target}`;
}
