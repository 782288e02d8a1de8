import type { Phase, TicketState } from '@capstan/core';
import { bullets, dollars, phrase } from './markdown.ts';

const DOING: Record<Phase, string> = {
  prepare: 'planning',
  plan: 'planning',
  design: 'designing',
  design_review: 'designing',
  design_approval: 'designing',
  code: 'coding',
  gates: 'coding',
  candidates: 'coding',
  code_review: 'reviewing the code',
  verify: 'reviewing the code',
  publish: 'opening the pull request',
  follow: 'following the pull request',
  update: 'coding',
};

export interface Reported {
  ticketId: number;
  ticketUrl: string | null;
  state: TicketState;
  costUsd: number;
  /** Why the ticket was left as a draft. */
  flags: string[];
}

/** The comment on a ticket's issue. The issue may be public, so an escalation's details stay on the dashboard. */
export function describeStatus({ ticketId, ticketUrl, state, costUsd, flags }: Reported): string {
  const name = `Capstan ticket ${ticketId}`;
  const { status, pullRequest } = state;
  // The cost of a running ticket changes with every call, and each edit is a request.
  const cost = status === 'running' || costUsd === 0 ? '' : ` Cost: ${dollars(costUsd)}.`;
  return [
    `${ticketUrl ? `[${name}](${ticketUrl})` : name} ${standing(state)}.${cost}`,
    status === 'draft' &&
      bullets(
        flags.map((flag) => phrase(flag)),
        5000,
      ),
    pullRequest?.number && `Pull request: #${pullRequest.number}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function standing({ status, phase, paused, pullRequest }: TicketState): string {
  switch (status) {
    case 'draft':
      return 'is a **draft**, and nothing is spent until a person queues it';
    case 'queued':
      return paused ? 'is **paused**' : 'is **queued**';
    case 'running':
      return `is **running**: ${pullRequest ? 'reworking the pull request' : DOING[phase]}`;
    case 'waiting':
      return 'is **waiting** for a decision in the inbox';
    case 'pr_open':
      return 'has a pull request that is **ready for review**';
    case 'merged':
    case 'closed':
    case 'cancelled':
      return `was **${status}**`;
  }
}
