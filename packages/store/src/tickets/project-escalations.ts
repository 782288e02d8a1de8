import type { Escalation, Resolved, Ruling } from '@capstan/core';
import { toJson } from '../json.ts';
import { enqueueNotification } from '../notifications/outbox.ts';
import { signal } from '../signals.ts';
import type { Db } from '../store.ts';
import type { LockedTicket, Transition } from './apply.ts';
import { insertTickets } from './create.ts';

const TITLE_CHARACTERS = 120;

/** Opens and closes inbox items. Returns the one that the ticket now waits behind. */
export async function projectEscalations(tx: Db, ticket: LockedTicket, transitions: Transition[], actor: string) {
  let { escalationId } = ticket;
  for (const { event, after } of transitions) {
    if (event.type === 'escalated') escalationId = await park(tx, ticket.id, event.escalation);
    if (event.type === 'escalation_resolved') await recordRulings(tx, ticket.id, event.rulings, actor);
    if (escalationId !== null && !after.escalation) {
      await release(tx, escalationId, ticket.id, actor, event.type === 'escalation_resolved' ? event : null);
      escalationId = null;
    }
  }
  return escalationId;
}

async function park(tx: Db, ticketId: number, item: Escalation): Promise<number> {
  const [{ id }] = await tx.$queryRaw<[{ id: number }]>`
    INSERT INTO escalations (reason, item, "ticketIds", "sharedKey")
    VALUES (${item.reason}, ${JSON.stringify(item)}::jsonb, ARRAY[${ticketId}::int], ${item.shared ?? null})
    ON CONFLICT ("sharedKey") DO UPDATE SET "ticketIds" = array_append(array_remove(escalations."ticketIds", ${ticketId}::int), ${ticketId}::int)
    RETURNING id`;
  await enqueueNotification(tx, { kind: 'escalation', escalationId: id });
  await signal(tx, ['escalation', id]);
  return id;
}

/** An item closes when the last of its tickets leaves it, by a decision or because its pull request ended. */
async function release(tx: Db, id: number, ticketId: number, actor: string, resolved: Resolved | null): Promise<void> {
  const { type: _, ...resolution } = resolved ?? {
    type: null,
    action: 'cancel',
    note: 'The pull request was merged or closed.',
  };
  await tx.escalation.updateMany({
    where: { id, parked: { none: { id: { not: ticketId } } } },
    data: { sharedKey: null, resolvedAt: new Date(), resolvedBy: actor, resolution: toJson(resolution) },
  });
  await signal(tx, ['escalation', id]);
}

async function recordRulings(tx: Db, ticketId: number, rulings: Ruling[], actor: string): Promise<void> {
  for (const { finding, decision } of rulings) {
    await tx.finding.updateMany({ where: { ticketId, id: finding.id }, data: { ruling: decision } });
  }
  const deferred = rulings.filter(({ decision }) => decision === 'defer');
  if (deferred.length === 0) return;
  const { repositoryId, title } = await tx.ticket.findUniqueOrThrow({ where: { id: ticketId } });
  const drafts = deferred.map(({ finding, note }) => ({
    repositoryId,
    title: finding.claim.replace(/\s+/g, ' ').slice(0, TITLE_CHARACTERS),
    body: [`Deferred from ticket ${ticketId}, "${title}".`, finding.location, finding.claim, note]
      .filter(Boolean)
      .join('\n\n'),
    draft: true,
  }));
  await insertTickets(tx, drafts, actor);
}
