import { LRUCache } from 'lru-cache';
import { conflictRequests, relationOf, type Branches } from './branches.ts';
import type { Forge } from './forge.ts';

/** People often delete a branch a moment before they push the merge. */
const DELETION_GRACE_MS = 60_000;

const sightings = new LRUCache<string, { tip: string; goneAt: number | null }>({ max: 10_000 });

/** The branch is the pull request. Merging it ends the ticket, and so does deleting it. */
export const plainGit = (branches: Branches): Forge => ({
  publish: () => Promise.resolve({ url: null, number: null }),

  async follow(followed) {
    const { branch, baseBranch, commit } = followed;
    const tip = await branches.tip(branch);
    const last = sightings.get(branch);
    const seen = { tip: tip ?? last?.tip ?? commit, goneAt: tip ? null : (last?.goneAt ?? Date.now()) };
    sightings.set(branch, seen);

    const baseTip = await branches.tip(baseBranch);
    // A person may have added commits, and merged the branch with them or without.
    for (const head of new Set([seen.tip, commit])) {
      if (baseTip && (await relationOf(branches, head, baseTip)) === 'merged') return { state: 'merged' };
    }
    if (seen.goneAt && Date.now() - seen.goneAt > DELETION_GRACE_MS) return { state: 'closed' };
    return { state: 'open', requests: () => conflictRequests(branches, followed) };
  },
});
