import type { ChangeRequest } from '@capstan/core';
import { LRUCache } from 'lru-cache';
import type { Followed } from './forge.ts';

/** What git can tell of a repository, whichever forge it is on. */
export interface Branches {
  /** Asks the remote, and fetches nothing. Undefined when there is no such branch. */
  tip(branch: string): Promise<string | undefined>;
  /** Fetches only when a commit is missing. `merged` covers a merge, a fast-forward, a rebase and a squash. */
  compare(head: string, baseTip: string): Promise<Relation>;
}

/** `unknown` when one of the commits cannot be had. */
export type Relation = 'merged' | 'conflicting' | 'mergeable' | 'unknown';

/** Two commits always stand in the same relation, so git is asked again only when a branch moves. */
const relations = new LRUCache<string, Relation>({ max: 10_000 });

export async function relationOf(branches: Branches, head: string, baseTip: string): Promise<Relation> {
  const key = `${head}/${baseTip}`;
  const relation = relations.get(key) ?? (await branches.compare(head, baseTip));
  if (relation !== 'unknown') relations.set(key, relation);
  return relation;
}

export async function conflictRequests(branches: Branches, followed: Followed): Promise<ChangeRequest[]> {
  const head = await branches.tip(followed.branch);
  const baseTip = await branches.tip(followed.baseBranch);
  const key = `conflict/${head}/${baseTip}`;
  if (!head || !baseTip || followed.requestKeys.includes(key)) return [];
  return (await relationOf(branches, head, baseTip)) === 'conflicting'
    ? [{ key, source: 'conflict', findings: [] }]
    : [];
}
