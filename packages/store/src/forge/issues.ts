import type { TicketState } from '@capstan/core';
import { storable } from '../json.ts';
import { lockByName } from '../locks.ts';
import { signal } from '../signals.ts';
import type { Db, Store } from '../store.ts';
import { applyLocked, lockTicket } from '../tickets/apply.ts';
import { addAttachments } from '../tickets/attachments.ts';
import { insertTickets, type NewTicket } from '../tickets/create.ts';

interface IssueTicket extends NewTicket {
  number: number;
  requester: string;
  sourceKey: string;
  /** The key that an import would have given it, had the file not named the project. */
  importKey: string;
  /** With any, the ticket stays a draft. */
  flags: string[];
}

/** Of these issue numbers, those that have a ticket. */
export async function issuesWithTickets({ db }: Store, repositoryId: number, numbers: number[]): Promise<Set<number>> {
  const rows = await db.forgeIssue.findMany({
    where: { repositoryId, number: { in: numbers } },
    select: { number: true },
  });
  return new Set(rows.map(({ number }) => number));
}

/** An issue becomes one ticket, however often it is seen. If it was imported before, that ticket is the one. */
export function takeIssue(store: Store, { number, flags, importKey, ...ticket }: IssueTicket): Promise<void> {
  const { repositoryId, sourceKey, title, requester } = ticket;
  return store.db.$transaction(async (tx) => {
    await lockByName(tx, `issue ${repositoryId}/${number}`);
    if (await tx.forgeIssue.findUnique({ where: { repositoryId_number: { repositoryId, number } } })) return;
    const imported = await tx.ticket.findFirst({
      where: { repositoryId, OR: [{ sourceKey }, { sourceKey: importKey, title: storable(title) }] },
      select: { id: true },
    });
    if (imported) await adoptDraft(tx, imported.id, ticket, flags);
    const [ticketId] = imported
      ? [imported.id]
      : await insertTickets(tx, [{ ...ticket, draft: flags.length > 0 }], requester);
    if (ticketId) await tx.forgeIssue.create({ data: { ticketId, repositoryId, number, flags: flags.map(storable) } });
  });
}

/** The draft keeps its text, which a person may have edited, and gains the issue's images. */
async function adoptDraft(tx: Db, ticketId: number, issue: NewTicket & { requester: string }, flags: string[]) {
  const draft = await lockTicket(tx, ticketId);
  if (draft?.state.status !== 'draft') return;
  await addAttachments(tx, ticketId, issue.attachments);
  await tx.ticket.update({ where: { id: ticketId }, data: { sourceUrl: issue.sourceUrl }, select: { id: true } });
  if (flags.length === 0) await applyLocked(tx, draft, { type: 'queue' }, { actor: issue.requester });
  await signal(tx, ['ticket', ticketId]);
}

export const issueOf = ({ db }: Store, ticketId: number) => db.forgeIssue.findUnique({ where: { ticketId } });

/** Issues thought open whose tickets are under way and have no pull request yet. */
export const issuesUnderWay = ({ db }: Store, repositoryId: number) => db.$queryRaw<
  { ticketId: number; number: number }[]
>`
  SELECT "ticketId", number FROM forge_issues JOIN tickets ON tickets.id = "ticketId"
  WHERE forge_issues."repositoryId" = ${repositoryId} AND open AND branch IS NULL
    AND status IN ('queued', 'running', 'waiting')`;

export async function markIssueClosed({ db }: Store, ticketId: number): Promise<void> {
  await db.forgeIssue.update({ where: { ticketId }, data: { open: false } });
}

interface StaleComment {
  ticketId: number;
  number: number;
  flags: string[];
  commentId: string | null;
  comment: string | null;
  lastSeq: number;
  state: TicketState;
  costUsd: number;
  createdAt: Date;
}

/** Issues whose ticket has had events since the comment was checked. */
export const staleComments = ({ db }: Store, repositoryId: number) => db.$queryRaw<StaleComment[]>`
  SELECT "ticketId", number, flags, "commentId", comment, "lastSeq", state, "spentUsd"::float8 AS "costUsd", "createdAt"
  FROM forge_issues JOIN tickets ON tickets.id = "ticketId"
  WHERE forge_issues."repositoryId" = ${repositoryId} AND "commentSeq" <> "lastSeq"
  ORDER BY "ticketId"`;

export async function recordComment(
  { db }: Store,
  { ticketId, lastSeq, commentId, comment }: Pick<StaleComment, 'ticketId' | 'lastSeq' | 'commentId' | 'comment'>,
): Promise<void> {
  await db.forgeIssue.update({ where: { ticketId }, data: { commentId, comment, commentSeq: lastSeq } });
}
