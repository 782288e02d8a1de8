import type { ChangeRequest } from '@capstan/core';
import type { Forge } from '@capstan/forge';
import { applyCommand } from '@capstan/store';
import { followedTickets, type FollowedTicket } from '@capstan/store/forge/pull-requests';
import { pollSoon } from '@capstan/store/forge/watches';
import { openForge } from './open-forge.ts';
import type { Chore, Poll } from './poll.ts';

const ACTOR = 'forge';

/** One chore for each open pull request. */
export async function pullRequestChores(poll: Poll, which: 'all' | 'running'): Promise<Chore[]> {
  const tickets = await followedTickets(poll.store, poll.repositoryId, which);
  const forge = openForge(poll.store, poll.site, poll.caller);
  return tickets.map((ticket) => () => follow(poll, forge, ticket));
}

async function follow({ store, site, repositoryId }: Poll, forge: Forge, ticket: FollowedTicket): Promise<void> {
  if (!ticket.pullRequest) {
    // Its step is about to end, and this poll came too early.
    if (ticket.status === 'running') await pollSoon(store, repositoryId);
    return;
  }
  const standing = await forge.follow({ ...ticket, ...ticket.pullRequest });
  if (standing.state !== 'open') {
    await applyCommand(store, ticket.id, { type: standing.state === 'merged' ? 'mark_merged' : 'mark_closed' }, ACTOR);
    return;
  }
  // What comes in during a rework is read when it ends. By then a failure of the old commit no longer matters.
  if (ticket.status !== 'pr_open') return;
  const requests = (await standing.requests()).map((request) => redacted(request, site.redact));
  if (requests.length > 0) await applyCommand(store, ticket.id, { type: 'request_changes', requests }, ACTOR);
}

const redacted = (request: ChangeRequest, redact: (text: string) => string): ChangeRequest => ({
  ...request,
  findings: request.findings.map((finding) => ({ ...finding, claim: redact(finding.claim) })),
});
