import type { ChangedFile, Settings } from '@capstan/core';
import { openTree, type Tree } from '../detect/tree.ts';
import type { Mirror } from '../git/mirror.ts';
import { classifyPath } from './classify.ts';

export interface FileChange extends ChangedFile {
  patch: string;
  /** Null where there is no such file. */
  before: string | null;
  after: string | null;
}

export interface Change {
  base: Tree;
  head: Tree;
  files: FileChange[];
}

export async function readChange(
  mirror: Mirror,
  baseCommit: string,
  commit: string,
  settings: Settings,
): Promise<Change> {
  const [base, head, diff] = await Promise.all([
    openTree(mirror, baseCommit),
    openTree(mirror, commit),
    mirror.diff(baseCommit, commit),
  ]);
  const files = diff.map(async ({ path, from, status, binary, added, removed, patch }): Promise<FileChange> => {
    const kind = classifyPath(path, settings);
    const [before, after] = await Promise.all([base.read(from ?? path), head.read(path)]);
    return {
      path,
      ...(from && { from }),
      status,
      kind: binary && kind === 'source' ? 'binary' : kind,
      added,
      removed,
      patch,
      before,
      after,
    };
  });
  return { base, head, files: await Promise.all(files) };
}

export const pathsOf = ({ path, from }: ChangedFile): string[] => (from ? [from, path] : [path]);
