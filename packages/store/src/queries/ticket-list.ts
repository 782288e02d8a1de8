import { STATUSES, type Phase, type Reason, type Status } from '@capstan/core';
import type { Prisma } from '../generated/client.ts';
import type { Store } from '../store.ts';

/** Leaves out the state and the body, which can be large. */
export const ROW_COLUMNS = {
  id: true,
  status: true,
  spentUsd: true,
  branch: true,
  title: true,
  repository: { select: { id: true, name: true, demo: true } },
  phase: true,
  round: true,
  paused: true,
  priority: true,
  labels: true,
  budgetUsd: true,
  heldUsd: true,
  escalation: { select: { id: true, reason: true } },
  pullRequestUrl: true,
  requester: true,
  createdAt: true,
  updatedAt: true,
  startedAt: true,
  endedAt: true,
} satisfies Prisma.TicketSelect;

type Row = Prisma.TicketGetPayload<{ select: typeof ROW_COLUMNS }>;

export const ticketRow = (row: Row) => ({
  id: String(row.id),
  status: row.status as Status,
  costUsd: row.spentUsd.toNumber(),
  branch: row.branch,
  escalation: row.escalation && { id: String(row.escalation.id), reason: row.escalation.reason as Reason },
  title: row.title,
  repository: { id: String(row.repository.id), name: row.repository.name, demo: row.repository.demo },
  phase: row.phase as Phase,
  round: row.round,
  paused: row.paused,
  priority: row.priority,
  labels: row.labels,
  budgetUsd: row.budgetUsd.toNumber(),
  heldUsd: row.heldUsd.toNumber(),
  pullRequestUrl: row.pullRequestUrl,
  requester: row.requester,
  createdAt: row.createdAt.toISOString(),
  updatedAt: row.updatedAt.toISOString(),
  startedAt: row.startedAt?.toISOString() ?? null,
  endedAt: row.endedAt?.toISOString() ?? null,
});

interface Order {
  by: Prisma.TicketOrderByWithRelationInput[];
  /** What a cursor remembers beside the id, so that a page starts in the same place though its ticket has moved. */
  key(row: Row): string;
  after(id: number, key: string): Prisma.TicketWhereInput;
}

const ORDERS = {
  newest: { by: [{ id: 'desc' }], key: () => '0', after: (id) => ({ id: { lt: id } }) },
  oldest: { by: [{ id: 'asc' }], key: () => '0', after: (id) => ({ id: { gt: id } }) },
  updated: {
    by: [{ updatedAt: 'desc' }, { id: 'desc' }],
    key: (row) => String(row.updatedAt.getTime()),
    after(id, key) {
      const at = new Date(Number(key));
      return { updatedAt: { lte: at }, OR: [{ updatedAt: { lt: at } }, { id: { lt: id } }] };
    },
  },
  priority: {
    by: [{ priority: 'asc' }, { id: 'asc' }],
    key: (row) => String(row.priority),
    after(id, key) {
      const priority = Number(key.charAt(0));
      return { priority: { gte: priority }, OR: [{ priority: { gt: priority } }, { id: { gt: id } }] };
    },
  },
  cost: {
    by: [{ spentUsd: 'desc' }, { id: 'desc' }],
    key: (row) => row.spentUsd.toFixed(),
    after: (id, key) => ({ spentUsd: { lte: key }, OR: [{ spentUsd: { lt: key } }, { id: { lt: id } }] }),
  },
} satisfies Record<string, Order>;

interface TicketQuery {
  search?: string;
  status?: Status[];
  repositoryId?: number;
  label?: string;
  priority?: number;
  order: keyof typeof ORDERS;
  /** As in `12_0.35`: an id and the order's key. */
  cursor?: string;
  limit: number;
}

export async function listTickets(store: Store, query: TicketQuery) {
  const { search, status, repositoryId, label, priority, cursor, limit } = query;
  const order: Order = ORDERS[query.order];
  const [id, key] = cursor?.split('_') ?? [];
  const rows = await store.db.ticket.findMany({
    select: ROW_COLUMNS,
    where: {
      repositoryId,
      priority,
      ...(status && { status: { in: status } }),
      ...(label && { labels: { has: label } }),
      AND: [key ? order.after(Number(id), key) : {}, search ? matching(search) : {}],
    },
    orderBy: order.by,
    take: limit + 1,
  });
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit).map(ticketRow), next: last ? `${last.id}_${order.key(last)}` : null };
}

function matching(search: string): Prisma.TicketWhereInput {
  // Prisma hands the word to ILIKE as it is.
  const words = search.split(/\s+/).map((word) => word.replace(/[\\%_]/g, '\\$&'));
  const inTitle = { AND: words.map((word) => ({ title: { contains: word, mode: 'insensitive' as const } })) };
  const id = /^#?(\d{1,9})$/.exec(search)?.[1];
  return id ? { OR: [{ id: Number(id) }, inTitle] } : inTitle;
}

export async function countTickets(store: Store, repositoryId?: number): Promise<Record<Status, number>> {
  const groups = await store.db.ticket.groupBy({ by: ['status'], where: { repositoryId }, _count: true });
  const counts = STATUSES.map((status) => [status, groups.find((group) => group.status === status)?._count ?? 0]);
  return Object.fromEntries(counts) as Record<Status, number>;
}
