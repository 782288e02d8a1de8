import { lockByName } from '../locks.ts';
import type { Store } from '../store.ts';
import { applyLocked, type LockedTicket } from './apply.ts';

const BATCH = 20;

/** Starts queued tickets while there is room under the running limit. Returns the steps to wake workers for. */
export function admitTickets(store: Store): Promise<number[]> {
  return store.db.$transaction(async (tx) => {
    await lockByName(tx, 'admission');
    const tickets = await tx.$queryRaw<LockedTicket[]>`
      SELECT id, state, "lastSeq", "escalationId" FROM tickets
      WHERE status = 'queued' AND NOT paused
        AND ("waitsFor" = '{}' OR NOT EXISTS (SELECT 1 FROM tickets first WHERE first.id = ANY (tickets."waitsFor") AND first.status <> 'merged'))
      ORDER BY priority, id
      LIMIT (
        SELECT CASE WHEN "spendingPaused" THEN 0
                    ELSE least(${BATCH}, greatest(0, "runningLimit" - (SELECT count(*) FROM tickets WHERE status = 'running'))) END
        FROM installation)
      FOR NO KEY UPDATE SKIP LOCKED`;
    const stepIds: number[] = [];
    for (const ticket of tickets) {
      const applied = await applyLocked(tx, ticket, { type: 'start' }, { actor: 'capstan' });
      if (applied.kind === 'accepted') stepIds.push(...applied.stepIds);
    }
    return stepIds;
  });
}
