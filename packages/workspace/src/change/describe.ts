import type { ChangeFacts, Settings } from '@capstan/core';
import type { Mirror } from '../git/mirror.ts';
import { pathsOf, readChange, type Change, type FileChange } from './change.ts';
import { classifyPath, isProtected, rustTestsIn } from './classify.ts';
import { disabledTests } from './disabled-tests.ts';
import { newDependencies } from './new-dependencies.ts';
import { newLines } from './patch.ts';
import { runnerChanges } from './runner-changes.ts';

export async function describeChange(
  mirror: Mirror,
  baseCommit: string,
  commit: string,
  settings: Settings,
): Promise<ChangeFacts> {
  return factsOf(await readChange(mirror, baseCommit, commit, settings), settings);
}

export async function factsOf(change: Change, settings: Settings): Promise<ChangeFacts> {
  const paths = change.files.flatMap(pathsOf);
  return {
    files: change.files.map(({ patch: _patch, before: _before, after: _after, ...file }) => file),
    docsOnly: paths.length > 0 && paths.every((path) => classifyPath(path, settings) === 'docs'),
    changedTests: change.files.filter(changesTests).map(({ path }) => path),
    disabledTests: disabledTests(change.files),
    runnerChanges: await runnerChanges(change, settings),
    protectedPaths: paths.filter((path) => isProtected(path, settings)),
    newDependencies: await newDependencies(change),
  };
}

function changesTests({ kind, status, removed, before, after, patch }: FileChange): boolean {
  if (status === 'added' || status === 'deleted') return false;
  // An added `return` changes a test as much as a removed line does.
  if (kind === 'test') return removed > 0 || /^\+\s+return;?\s*$/m.test(patch);
  return newLines(rustTestsIn(after), rustTestsIn(before)).some(({ text }) => text.trim() !== '');
}
