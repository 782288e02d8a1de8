import type { GateFailure } from '@capstan/core';
import { classifyPath } from '../change/classify.ts';
import { filesRunBy, runnerPart } from '../change/runner-changes.ts';
import { openTree, type Tree } from '../detect/tree.ts';
import { timeoutFor, type BaseRun } from './base-run.ts';
import { cleanerOf, inCheckout, once, type Bench } from './bench.ts';
import { suiteFailures } from './suite.ts';
import { runTests } from './test-run.ts';

const SCRIPT = /\.([cm]?[jt]sx?)$/;
const CODE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|scala|rb|php|cs|swift|c|cc|cpp|sh|lua|pl|vue|svelte)$/;
const TOOLING = /(^|\/)(\.|(manage\.py|build\.rs|mvnw|\w*[mM]akefile|tsconfig.*)$)|\.(config|conf)\.\w+$/;

export interface KnownBad {
  /** The first thing that the gates held against the change. Null when it got through. */
  caughtBy: GateFailure | null;
}

/**
 * Breaks every source file at once and runs the tests, since one file may simply be untested. A suite that catches
 * this is trusted on later commits too, until the way it is run changes.
 */
export async function tryKnownBad(bench: Bench, base: BaseRun, command: string): Promise<KnownBad> {
  const { mirror, baseCommit, settings } = bench;
  const tree = await openTree(mirror, baseCommit);
  const scripts = await filesRunBy(tree, settings);
  const rootFiles = tree.paths.filter((path) => !path.includes('/') && classifyPath(path, settings) !== 'generated');
  const runner = await Promise.all([
    ...rootFiles.map(async (path) => runnerPart(path, await tree.read(path), settings)),
    ...[...scripts].map((path) => tree.read(path)),
  ]);

  const attempt = () =>
    inCheckout(bench, baseCommit, async (checkout): Promise<KnownBad> => {
      const files = (await victims(bench, tree, scripts)).map((path) => ({ path, content: brokenContent(path) }));
      await checkout.writeFiles(files);
      const unbuilt = await checkout.install();
      const read = async (path: string) => files.find((file) => file.path === path)?.content ?? tree.read(path);
      const site = { bench, checkout, tree: { ...tree, read }, timeoutMs: timeoutFor(bench, base) };
      const inherited = new Set(base.tests?.filter(({ outcome }) => outcome === 'failed').map(({ name }) => name));
      const failures = await suiteFailures(
        site,
        await runTests(site, command),
        base,
        ({ name }) => !inherited.has(name),
        'full',
      );
      // Tests of a build that failed run on the old one. They count only if they are known to be real tests.
      const build = unbuilt && base.tests ? { ...unbuilt, detail: cleanerOf(bench)(unbuilt.detail) } : null;
      return { caughtBy: failures[0] ?? build };
    });
  const onThisTree = async () => once(bench, ['known-bad', await mirror.treeOf(baseCommit)], attempt, () => true);
  const basePasses = !base.failures.some(({ gate }) => gate === 'tests');
  return once(
    bench,
    ['trusted', runner.filter(Boolean)],
    onThisTree,
    ({ caughtBy }) => basePasses && caughtBy !== null,
  );
}

/** The scripts that run the tests are spared: that they can crash says nothing about the tests. */
async function victims({ mirror, baseCommit, settings }: Bench, tree: Tree, scripts: Set<string>): Promise<string[]> {
  const regular = new Set(
    (await mirror.listFiles(baseCommit)).filter(({ mode }) => mode.startsWith('100')).map(({ path }) => path),
  );
  const ofKind = (kind: string) =>
    tree.paths.filter((path) => regular.has(path) && classifyPath(path, settings) === kind);
  const source = ofKind('source').filter(
    (path) => !scripts.has(path) && !TOOLING.test(path) && !runnerPart(path, '', settings),
  );
  const choices = [source.filter((path) => CODE.test(path)), source, ofKind('test').filter((path) => CODE.test(path))];
  return choices.find((paths) => paths.length > 0) ?? [];
}

/** Where it can, it still parses, so that a command which only compiles does not count as a test. */
function brokenContent(path: string): string {
  if (SCRIPT.test(path)) return "throw new Error('This file was broken on purpose');\n";
  if (path.endsWith('.py')) return "raise RuntimeError('This file was broken on purpose')\n";
  return '<?php This file was broken on purpose (\n';
}
