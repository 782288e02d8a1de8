import type { TicketEvent } from '@capstan/core';
import type { Event as EventRow } from '../generated/client.ts';
import { fromJson } from '../json.ts';
import type { Store } from '../store.ts';
import type { PageRequest } from './page.ts';

const BATCH = 1000;

export type StoredEvent = Omit<EventRow, 'type' | 'data'> & { event: TicketEvent };

export const stored = ({ type, data, ...row }: EventRow): StoredEvent => ({
  ...row,
  event: { type, ...fromJson<object>(data) } as TicketEvent,
});

/** A ticket's events of some types, in order. The cursor is a `seq`. */
export async function listEvents(store: Store, ticketId: number, types: string[], { cursor, limit }: PageRequest) {
  const rows = await store.db.event.findMany({
    where: { ticketId, type: { in: types }, seq: { gt: cursor } },
    orderBy: { seq: 'asc' },
    take: limit + 1,
  });
  return { items: rows.slice(0, limit).map(stored), next: rows.length > limit ? String(rows[limit - 1]?.seq) : null };
}

/** Every event, or one ticket's, a batch at a time: memory does not grow with their number. */
export async function* eventBatches(store: Store, ticketId: number | undefined): AsyncGenerator<StoredEvent[]> {
  let last: EventRow | undefined;
  do {
    const rows: EventRow[] = await (ticketId === undefined
      ? store.db.$queryRaw`SELECT * FROM events WHERE id > ${last?.id ?? 0} ORDER BY id LIMIT ${BATCH}`
      : store.db.$queryRaw`
          SELECT * FROM events WHERE "ticketId" = ${ticketId} AND seq > ${last?.seq ?? 0} ORDER BY seq LIMIT ${BATCH}`);
    yield rows.map(stored);
    last = rows[BATCH - 1];
  } while (last);
}
