import {
  EVENT_VERSION,
  evolve,
  NEW_TICKET,
  resolveSettings,
  type SettingsLayer,
  type SettingsLayers,
} from '@capstan/core';
import { storable } from '../json.ts';
import { dashboardSettings } from '../repositories.ts';
import { signal } from '../signals.ts';
import type { Db, Store } from '../store.ts';
import { addAttachments, type NewAttachment } from './attachments.ts';

export interface NewTicket {
  repositoryId: number;
  title: string;
  body?: string;
  draft?: boolean;
  labels?: string[];
  priority?: number;
  /** The actor, unless the ticket was written elsewhere. */
  requester?: string;
  baseBranch?: string | null;
  settings?: SettingsLayer;
  sourceKey?: string;
  sourceUrl?: string;
  waitsFor?: number[];
  attachments?: NewAttachment[];
}

const QUEUED = evolve(NEW_TICKET, { type: 'ticket_queued' });

/** All or nothing. Gives each ticket's id, in order, or null where its `sourceKey` already has a ticket. */
export const createTickets = (store: Store, tickets: NewTicket[], actor: string): Promise<(number | null)[]> =>
  store.db.$transaction((tx) => insertTickets(tx, tickets, actor));

export async function insertTickets(tx: Db, tickets: NewTicket[], actor: string): Promise<(number | null)[]> {
  const layers = await layersByRepository(tx, tickets);
  const reserved = await tx.$queryRaw<{ id: number }[]>`
    SELECT nextval(pg_get_serial_sequence('tickets', 'id'))::int AS id FROM generate_series(1, ${tickets.length}::int)`;
  const rows = tickets.map((ticket, i) => ({
    ...ticket,
    attachments: undefined,
    id: reserved[i]?.id,
    budgetUsd: resolveSettings({ ...layers.get(ticket.repositoryId), ticket: ticket.settings }).settings.budget,
  }));
  const json = JSON.stringify(rows, (_, value: unknown) => (typeof value === 'string' ? storable(value) : value));

  // One statement, because an import brings ten thousand at once.
  const inserted = await tx.$queryRaw<{ id: number; status: string }[]>`
    WITH added AS (
      INSERT INTO tickets (id, "repositoryId", title, body, labels, priority, requester, "baseBranch", settings,
                           "sourceKey", "sourceUrl", "waitsFor", "budgetUsd", status, "lastSeq", state)
      SELECT id, "repositoryId", title, coalesce(body, ''), coalesce(labels, '{}'), coalesce(priority, 2),
             coalesce(requester, ${actor}), "baseBranch", coalesce(settings, '{}'), "sourceKey", "sourceUrl",
             coalesce("waitsFor", '{}'), "budgetUsd",
             CASE WHEN draft THEN 'draft' ELSE 'queued' END,
             CASE WHEN draft THEN 0 ELSE 1 END,
             CASE WHEN draft THEN ${JSON.stringify(NEW_TICKET)}::jsonb ELSE ${JSON.stringify(QUEUED)}::jsonb END
      FROM jsonb_to_recordset(${json}::jsonb) AS ticket(
        id int, "repositoryId" int, title text, body text, labels text[], priority int, requester text, "baseBranch" text,
        settings jsonb, "sourceKey" text, "sourceUrl" text, "waitsFor" int[], "budgetUsd" numeric, draft boolean)
      ON CONFLICT ("repositoryId", "sourceKey") DO NOTHING
      RETURNING id, status
    ), queued AS (
      INSERT INTO events ("ticketId", seq, version, type, actor, turn, data)
      SELECT id, 1, ${EVENT_VERSION}, 'ticket_queued', ${actor}, 0, '{}' FROM added WHERE status = 'queued'
    )
    SELECT id, status FROM added`;

  const added = new Set(inserted.map(({ id }) => id));
  const ids = reserved.map(({ id }) => (added.has(id) ? id : null));
  for (const [i, id] of ids.entries()) if (id) await addAttachments(tx, id, tickets[i]?.attachments);
  const last = inserted.at(-1);
  if (last) await signal(tx, ['ticket', last.id], ['work']);
  return ids;
}

async function layersByRepository(tx: Db, tickets: NewTicket[]): Promise<Map<number, SettingsLayers>> {
  const ids = [...new Set(tickets.map(({ repositoryId }) => repositoryId))];
  const layers = new Map<number, SettingsLayers>();
  for (const repository of await tx.repository.findMany({
    where: { id: { in: ids } },
    select: { id: true, settings: true },
  })) {
    layers.set(repository.id, await dashboardSettings(tx, repository));
  }
  return layers;
}
