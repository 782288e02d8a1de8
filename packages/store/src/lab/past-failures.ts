import { evolve, NEW_TICKET, type TicketState } from '@capstan/core';
import { eventBatches } from '../queries/events.ts';
import type { Store } from '../store.ts';

export interface PastFailure {
  ticketId: number;
  seq: number;
  round: number;
}

/** A repository's failed gate runs, newest first. A candidate's is left out: no coder is ever sent to mend it. */
export const pastGateFailures = (store: Store, repositoryId: number, limit: number) =>
  store.db.$queryRaw<PastFailure[]>`
    SELECT e."ticketId", e.seq, (e.data->>'round')::int AS round
    FROM events e JOIN tickets t ON t.id = e."ticketId"
    WHERE t."repositoryId" = ${repositoryId} AND e.type = 'tests_run'
      AND e.data->>'candidate' IS NULL AND e.data->'report'->'failures' <> '[]'
    ORDER BY e.id DESC LIMIT ${limit}`;

/** The ticket as it stood just after that run. */
export async function stateAfter(store: Store, { ticketId, seq }: PastFailure): Promise<TicketState> {
  let state = NEW_TICKET;
  for await (const batch of eventBatches(store, ticketId)) {
    state = batch.reduce((before, row) => (row.seq <= seq ? evolve(before, row.event) : before), state);
  }
  return state;
}
