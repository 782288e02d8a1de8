import type { Escalation, Phase, Reason, Resolved, Status, TicketState } from '@capstan/core';
import { Prisma } from '../generated/client.ts';
import { fromJson } from '../json.ts';
import { signal } from '../signals.ts';
import type { Store } from '../store.ts';
import { pageOf, type PageRequest } from './page.ts';

const TICKETS_SHOWN = 10;

export const escalationView = (id: number, item: Escalation) => ({
  id: String(id),
  reason: item.reason,
  findings: item.findings,
  summary: item.summary,
  detail: item.detail ?? null,
  questions: item.questions ?? [],
  concerns: item.concerns ?? [],
  failures: item.failures ?? [],
  budget: item.budget ?? null,
  actions: item.actions,
});

interface InboxRow {
  id: number;
  item: Escalation;
  ticketCount: number;
  tickets: {
    id: string;
    title: string;
    status: Status;
    phase: Phase;
    repository: { id: string; name: string; demo: boolean };
    costUsd: number;
    budgetUsd: number;
  }[];
  spentUsd: number;
  assignee: { id: string; name: string } | null;
  createdAt: Date;
  resolvedAt: Date | null;
  resolvedBy: string | null;
  resolution: (Pick<Resolved, 'action' | 'note'> & Partial<Resolved>) | null;
}

const selectItems = (store: Store, rest: Prisma.Sql) => store.db.$queryRaw<InboxRow[]>`
  SELECT id, item, "createdAt", "resolvedAt", "resolvedBy", resolution, cardinality("ticketIds") AS "ticketCount",
    (SELECT coalesce(sum("spentUsd"), 0)::float8 FROM tickets WHERE id = ANY ("ticketIds")) AS "spentUsd",
    (SELECT json_build_object('id', id::text, 'name', name) FROM people WHERE id::text = assignee) AS assignee,
    (SELECT coalesce(json_agg(json_build_object(
        'id', t.id::text, 'title', title, 'status', status, 'phase', phase, 'costUsd', "spentUsd", 'budgetUsd', "budgetUsd",
        'repository', json_build_object('id', r.id::text, 'name', name, 'demo', demo)) ORDER BY t.id), '[]')
      FROM tickets t JOIN repositories r ON r.id = "repositoryId"
      WHERE t.id = ANY ("ticketIds"[1:${TICKETS_SHOWN}::int])) AS tickets
  FROM escalations e ${rest}`;

const inboxRow = ({ id, item, createdAt, resolvedAt, resolution, ...row }: InboxRow) => ({
  ...escalationView(id, item),
  ...row,
  createdAt: createdAt.toISOString(),
  resolvedAt: resolvedAt?.toISOString() ?? null,
  resolution: resolution && { rulings: [], amendments: [], ...resolution },
});

interface InboxQuery extends PageRequest {
  state: 'open' | 'resolved';
  reason?: Reason;
  assigneeId?: number;
  ticketId?: number;
}

export async function listInbox(store: Store, { state, reason, assigneeId, ticketId, cursor, limit }: InboxQuery) {
  const { sql, empty } = Prisma;
  const open = state === 'open';
  const after = open
    ? sql`AND id > ${cursor}`
    : sql`AND ("resolvedAt", id) < ((SELECT "resolvedAt" FROM escalations WHERE id = ${cursor}), ${cursor})`;
  const rows = await selectItems(
    store,
    sql`WHERE ${open ? sql`"resolvedAt" IS NULL` : sql`"resolvedAt" IS NOT NULL`}
      ${reason ? sql`AND reason = ${reason}` : empty}
      ${assigneeId === undefined ? empty : sql`AND assignee = ${String(assigneeId)}`}
      ${ticketId === undefined ? empty : sql`AND "ticketIds" @> ARRAY[${ticketId}::int]`}
      ${cursor === undefined ? empty : after}
      ORDER BY ${open ? sql`e."resolvedAt", e.id` : sql`e."resolvedAt" DESC, e.id DESC`} LIMIT ${limit + 1}`,
  );
  return pageOf(rows, limit, inboxRow);
}

/** `parked` is the one ticket that waits behind the item. It is null for a shared item, and once resolved. */
export async function readInboxItem(store: Store, id: number) {
  const [[row], ticket] = await Promise.all([
    selectItems(store, Prisma.sql`WHERE id = ${id}`),
    store.db.ticket.findFirst({ where: { escalationId: id }, select: { id: true, state: true } }),
  ]);
  if (!row) return null;
  const parked = ticket && !row.item.shared ? { id: ticket.id, state: fromJson<TicketState>(ticket.state) } : null;
  return { item: inboxRow(row), parked };
}

/** False when the item is missing or already resolved. */
export async function assignInboxItem(store: Store, id: number, personId: string | null): Promise<boolean> {
  const where = { id, resolvedAt: null };
  const { count } = await store.db.escalation.updateMany({ where, data: { assignee: personId } });
  await signal(store.db, ['escalation', id]);
  return count > 0;
}

/** The item that a ticket waits behind, if any. */
export async function escalationOfTicket(store: Store, ticketId: number) {
  const where = { parked: { some: { id: ticketId } } };
  const row = await store.db.escalation.findFirst({ where, select: { id: true, reason: true } });
  return row && { id: row.id, reason: row.reason as Reason };
}
