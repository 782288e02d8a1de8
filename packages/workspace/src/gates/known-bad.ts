import type { GateFailure } from '@capstan/core';
import { classifyPath } from '../change/classify.ts';
import { decidesRunner, filesRunBy, runnerPart } from '../change/runner-changes.ts';
import { openTree, withFiles, type Tree } from '../detect/tree.ts';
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

/** A base that fails anyway catches everything. */
export const isTelling = (base: BaseRun): boolean =>
  base.tests?.some(({ outcome }) => outcome === 'passed') ?? base.failures.length === 0;

/**
 * Breaks every source file at once and runs the tests, since one file may simply be untested. A suite that catches
 * this is trusted on later commits too, until the way it is run changes.
 */
export async function tryKnownBad(bench: Bench, base: BaseRun, command: string): Promise<KnownBad> {
  const { mirror, baseCommit, settings } = bench;
  const [tree, treeId] = await Promise.all([openTree(mirror, baseCommit), mirror.treeOf(baseCommit)]);
  const scripts = await filesRunBy(tree, settings);
  const rootFiles = tree.paths.filter((path) => !path.includes('/') && decidesRunner(path));
  const runner = await Promise.all([
    ...rootFiles.map(async (path) => runnerPart(path, await tree.read(path), settings)),
    ...[...scripts].map((path) => tree.read(path)),
  ]);

  const onThisTree = () => once(bench, ['known-bad', treeId], () => breakAndRun(bench, base, command, tree, scripts));
  const first = await once(bench, ['trust', runner], async () => ({
    ...(await onThisTree()),
    treeId,
    isTelling: isTelling(base),
  }));
  return first.treeId === treeId || (first.isTelling && first.caughtBy) ? first : onThisTree();
}

async function breakAndRun(
  bench: Bench,
  base: BaseRun,
  command: string,
  tree: Tree,
  scripts: Set<string>,
): Promise<KnownBad> {
  const files = (await victims(bench, tree, scripts)).map((path) => ({ path, content: brokenContent(path) }));
  const inherited = new Set(base.tests?.filter(({ outcome }) => outcome === 'failed').map(({ name }) => name));
  return inCheckout(bench, bench.baseCommit, async (checkout) => {
    await checkout.writeFiles(files);
    const unbuilt = await checkout.install();
    const site = { bench, checkout, tree: withFiles(tree, files), timeoutMs: timeoutFor(bench, base) };
    const run = await runTests(site, command);
    const [failure] = await suiteFailures(site, run, base, ({ name }) => !inherited.has(name), true);
    // A command that swallows its exit code would hide whatever its report does not list.
    if (failure) return { caughtBy: run.exitCode === 0 ? null : failure };
    // After a failed build the tests ran on the old one, so the build counts only for what are known to be tests.
    return { caughtBy: unbuilt && base.tests ? { ...unbuilt, detail: cleanerOf(bench)(unbuilt.detail) } : null };
  });
}

/** The scripts that run the tests are spared: that they can crash says nothing about the tests. */
async function victims({ mirror, baseCommit, settings }: Bench, tree: Tree, scripts: Set<string>): Promise<string[]> {
  const regular = new Set(
    (await mirror.listFiles(baseCommit)).filter(({ mode }) => mode.startsWith('100')).map(({ path }) => path),
  );
  const ofKind = (kind: string) =>
    tree.paths.filter((path) => regular.has(path) && classifyPath(path, settings) === kind);
  const source = ofKind('source').filter((path) => !scripts.has(path) && !TOOLING.test(path) && !decidesRunner(path));
  const choices = [source.filter((path) => CODE.test(path)), source, ofKind('test').filter((path) => CODE.test(path))];
  return choices.find((paths) => paths.length > 0) ?? [];
}

/** Where it can, it still parses, so that a command which only compiles does not count as a test. */
function brokenContent(path: string): string {
  if (SCRIPT.test(path)) return "throw new Error('This file was broken on purpose');\n";
  if (path.endsWith('.py')) return "raise RuntimeError('This file was broken on purpose')\n";
  return '<?php This file was broken on purpose (\n';
}
