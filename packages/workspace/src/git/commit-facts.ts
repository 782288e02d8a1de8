import { LRUCache } from 'lru-cache';
import type { BareRepository } from './bare-repository.ts';
import { diffCommits, type FileDiff } from './diff.ts';
import { objectId } from './git.ts';

const COMMITS = 1000;
const DIFFS_BYTES = 8 * 2 ** 20;
/** Below the size at which a patch is cut, since a cut one keeps all that it was cut from in memory. */
const LARGEST_DIFF_BYTES = 2 ** 19;

/** What is true of a commit stays true, and every step of a round asks it again. Each answer costs a process. */
export function rememberCommitFacts(repository: BareRepository) {
  const { git } = repository;
  const present = new LRUCache<string, true>({ max: COMMITS });
  const treeIds = new LRUCache<string, string>({
    max: COMMITS,
    ignoreFetchAbort: true,
    fetchMethod: (sha) => git.text(['rev-parse', '--verify', `${objectId(sha)}^{tree}`]),
  });
  const diffs = new LRUCache<string, FileDiff[], { from: string; to: string }>({
    maxSize: DIFFS_BYTES,
    maxEntrySize: LARGEST_DIFF_BYTES,
    sizeCalculation: (files) => files.reduce((bytes, { patch }) => bytes + patch.length, 1),
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) => diffCommits(git, context.from, context.to),
  });
  return {
    /** A mirror never drops an object, but the whole of it may be deleted and made again. */
    async has(sha: string): Promise<boolean> {
      const key = `${await repository.incarnation()}/${objectId(sha)}`;
      if (present.get(key)) return true;
      const found = (await git.attempt(['cat-file', '-e', `${sha}^{tree}`])).exitCode === 0;
      if (found) present.set(key, true);
      return found;
    },
    treeOf: (sha: string) => treeIds.forceFetch(sha),
    diff: (from: string, to: string) => diffs.forceFetch(`${from}..${to}`, { context: { from, to } }),
  };
}

export type CommitFacts = ReturnType<typeof rememberCommitFacts>;
