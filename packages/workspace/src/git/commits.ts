import { objectId, type Git } from './git.ts';

export function commitTree(git: Git, tree: string, parents: string[], message: string): Promise<string> {
  const input = `${message.replaceAll('\0', '').trim()}\n`;
  return git.text(['commit-tree', tree, ...parents.flatMap((parent) => ['-p', objectId(parent)])], { input });
}

export async function isAncestor(git: Git, ancestor: string, descendant: string): Promise<boolean> {
  if (ancestor === descendant) return true;
  const { exitCode } = await git.attempt(['merge-base', '--is-ancestor', objectId(ancestor), objectId(descendant)]);
  return exitCode === 0;
}

/** Makes `paths` in the index what they are in `commit`, which may be absent. */
export async function restoreInIndex(git: Git, commit: string, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const args = ['diff-index', '--cached', '-z', objectId(commit), '--', ...paths];
  const differences = (await git.bytes(args)).toString('latin1');
  const entries = [...differences.matchAll(/:(\d+) \d+ (\w+) \w+ \w\0([^\0]+)\0/g)];
  const input = Buffer.from(entries.map(([, mode, id, path]) => `${mode} ${id}\t${path}\0`).join(''), 'latin1');
  await git.bytes(['update-index', '-z', '--index-info'], { input });
}

/** Only the tree changes, and not the dates, so every worker arrives at the same commit. */
export async function overlayCommit(git: Git, sha: string, from: string, paths: string[]): Promise<string> {
  await git.bytes(['read-tree', objectId(sha)]);
  await restoreInIndex(git, from, paths);
  const [tree, original] = await Promise.all([git.text(['write-tree']), git.bytes(['cat-file', 'commit', sha])]);
  const input = Buffer.concat([Buffer.from(`tree ${tree}`), original.subarray(original.indexOf('\n'))]);
  return git.text(['hash-object', '-w', '-t', 'commit', '--stdin'], { input });
}
