import { examine, type CallFacts, type Examination } from '@capstan/core/health/examine';
import { stored } from '../queries/events.ts';
import type { Store } from '../store.ts';

/** Raise it when `examine` changes what it reports. */
const VERSION = 1;

export const USUAL_SAMPLE = 500;

export interface Sample {
  /** The newest tickets that have started. */
  tickets: number;
  repositoryId?: number | undefined;
  demo: boolean;
}

/** Only tickets that have moved since they were last examined have their logs read again. */
export async function examineTickets(store: Store, { tickets, repositoryId, demo }: Sample): Promise<Examination[]> {
  const repositories = await store.db.repository.findMany({ where: { demo, id: repositoryId }, select: { id: true } });
  const rows = await store.db.$queryRaw<{ id: number; examination: Examination | null }[]>`
    SELECT id, examination
    FROM (SELECT id, "lastSeq" FROM tickets
          WHERE "startedAt" IS NOT NULL AND "repositoryId" = ANY (${repositories.map(({ id }) => id)}::int[])
          ORDER BY id DESC LIMIT ${tickets}) AS newest
    LEFT JOIN ticket_examinations ON "ticketId" = id AND seq = "lastSeq" AND version = ${VERSION}
    ORDER BY id DESC`;
  const examinations: Examination[] = [];
  for (const { id, examination } of rows) examinations.push(examination ?? (await examineAfresh(store, id)));
  return examinations;
}

async function examineAfresh(store: Store, ticketId: number): Promise<Examination> {
  const [rows, calls] = await Promise.all([
    store.db.event.findMany({ where: { ticketId }, orderBy: { seq: 'asc' } }),
    store.db.$queryRaw<CallFacts[]>`
      SELECT (extract(epoch FROM at) * 1000)::float8 AS at, "stepId", role, round, "costUsd"::float8 AS usd,
             "inputTokens" + "cacheReadTokens" + "cacheWrite5mTokens" + "cacheWrite1hTokens" AS "inputTokens"
      FROM calls WHERE "ticketId" = ${ticketId} ORDER BY id`,
  ]);
  const examination = examine(
    String(ticketId),
    rows.map((row) => ({ event: stored(row).event, at: row.at.getTime() })),
    calls,
  );
  await store.db.$executeRaw`
    INSERT INTO ticket_examinations ("ticketId", seq, version, examination)
    VALUES (${ticketId}, ${rows.at(-1)?.seq ?? 0}, ${VERSION}, ${JSON.stringify(examination)}::jsonb)
    ON CONFLICT ("ticketId") DO UPDATE SET seq = excluded.seq, version = excluded.version, examination = excluded.examination`;
  return examination;
}
