import type { PullRequest, Status } from '@capstan/core';
import type { Store } from '../store.ts';

const FOLLOWED: Status[] = ['running', 'queued', 'waiting', 'pr_open'];

export interface FollowedTicket {
  id: number;
  status: Status;
  branch: string;
  baseBranch: string;
  baseCommit: string;
  /** Null between the first push and the end of its step. */
  pullRequest: PullRequest | null;
  requestKeys: string[];
  justPushed: boolean;
}

/** Tickets whose pull request is open, whether or not it is being reworked. */
export function followedTickets(
  { db }: Store,
  repositoryId: number,
  which: 'all' | 'running',
): Promise<FollowedTicket[]> {
  const statuses = which === 'all' ? FOLLOWED : ['running'];
  return db.$queryRaw`
    SELECT id, status, branch, state->'base'->>'branch' AS "baseBranch", state->'base'->>'commit' AS "baseCommit",
           state->'pullRequest' AS "pullRequest", state->'requestKeys' AS "requestKeys",
           "updatedAt" > now() - interval '1 minute' AS "justPushed"
    FROM tickets
    WHERE status = ANY (${statuses}) AND "repositoryId" = ${repositoryId} AND branch IS NOT NULL
    ORDER BY status = 'running' DESC, id`;
}

/** The stored bundle of a commit that was made for an open pull request. */
export async function bundleOf({ db }: Store, sha: string): Promise<Uint8Array | null> {
  const ticket = { status: { in: FOLLOWED }, branch: { not: null } };
  return (await db.commit.findFirst({ where: { sha, ticket }, select: { bundle: true } }))?.bundle ?? null;
}

export async function publishedCommit({ db }: Store, ticketId: number): Promise<string | null> {
  const [row] = await db.$queryRaw<{ commit: string | null }[]>`
    SELECT state->'pullRequest'->>'commit' AS commit FROM tickets WHERE id = ${ticketId}`;
  return row?.commit ?? null;
}
