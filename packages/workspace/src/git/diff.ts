import type { ChangedFile } from '@capstan/core';
import { objectId, type Git } from './git.ts';

export interface FileDiff {
  path: string;
  /** The old path of a renamed file. */
  from?: string;
  status: ChangedFile['status'];
  binary: boolean;
  added: number;
  removed: number;
  /** From its `diff --git` line on. */
  patch: string;
  /** The patch was too long, and ends with a line that says so. The counts are still whole. */
  truncated: boolean;
}

const FILE_BYTES = 2 ** 20;
const TOTAL_BYTES = 8 * 2 ** 20;
const READ_BYTES = 64 * 2 ** 20;
const CUT = '\\ The rest of this patch is left out because of its size\n';
const STATUSES: Record<string, FileDiff['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

export async function diffCommits(git: Git, from: string, to: string): Promise<FileDiff[]> {
  const command = ['-c', 'core.quotePath=false', 'diff-tree', '-r', '-M', '--no-ext-diff', '--no-textconv'];
  const range = [objectId(from), objectId(to)];
  const [fields, output] = await Promise.all([
    git.fields([...command, '-z', '--raw', '--numstat', ...range]),
    git.bytes([...command, '--patch', ...range], { maxBytes: READ_BYTES }),
  ]);
  const patches = output.toString().split(/^(?<![^\n])(?=diff --git )/m);
  if (output.length > READ_BYTES) patches.pop();

  let cursor = 0;
  const next = () => fields[cursor++] ?? '';
  const changes: { letter: string; path: string; from?: string }[] = [];
  while (fields[cursor]?.startsWith(':')) {
    const letter = next().split(' ')[4]?.[0] ?? 'M';
    changes.push(letter === 'R' ? { letter, from: next(), path: next() } : { letter, path: next() });
  }

  let patchIndex = 0;
  const files = changes.map(({ letter, ...names }): FileDiff => {
    const [added, removed] = next().split('\t');
    if (letter === 'R') cursor += 2;
    // Git shows a file that became a link, or the reverse, as a deletion and an addition.
    const patch = patches.slice(patchIndex, (patchIndex += letter === 'T' ? 2 : 1)).join('');
    const counts = { binary: added === '-', added: Number(added) || 0, removed: Number(removed) || 0 };
    return { ...names, status: STATUSES[letter] ?? 'modified', ...counts, patch, truncated: false };
  });
  shareRoom(files);
  return files;
}

/** Short patches are served first, so that one huge file costs the others nothing. */
function shareRoom(files: FileDiff[]): void {
  let room = TOTAL_BYTES;
  for (const [index, file] of files.toSorted((a, b) => a.patch.length - b.patch.length).entries()) {
    const share = Math.min(FILE_BYTES, Math.floor(room / (files.length - index)));
    file.truncated = file.patch === '' || file.patch.length > share;
    if (file.truncated) file.patch = file.patch.slice(0, file.patch.lastIndexOf('\n', share) + 1) + CUT;
    room -= file.patch.length;
  }
}

/** Every path that differs, with a rename as a deletion and an addition. */
export async function differingPaths(git: Git, from: string, to: string): Promise<string[]> {
  return from === to ? [] : git.fields(['diff-tree', '-r', '-z', '--name-only', objectId(from), objectId(to)]);
}
