import type { Finding, GateReport, Phase, Ruling, TicketState, VerdictFinding } from '@capstan/core';
import type { Finding as FindingRow } from '../generated/client.ts';
import { fromJson } from '../json.ts';
import type { Store } from '../store.ts';

type RoundSubject = 'plan' | 'design' | 'code';

/** Which kind of round a phase's steps and calls belong to. */
export const SUBJECT_OF: Partial<Record<Phase, RoundSubject>> = {
  plan: 'plan',
  design: 'design',
  design_review: 'design',
  code: 'code',
  gates: 'code',
  candidates: 'code',
  code_review: 'code',
};

interface RoundRow {
  subject: RoundSubject;
  number: number;
  verdict: 'ready' | 'ship' | 'revise' | 'gates_failed' | null;
  newCount: number;
  repeatedCount: number;
  resolvedCount: number;
  designBytes: number | null;
  commit: string | null;
  emptySignals: number;
  costUsd: number;
  startedAt: Date;
  endedAt: Date | null;
}

/** In the order that they began. The caps bound how many there are. */
export async function listRounds(store: Store, ticketId: number) {
  const rows = await store.db.$queryRaw<RoundRow[]>`
    SELECT subject, number, verdict, "newCount", "repeatedCount", "resolvedCount", commit, "startedAt", "endedAt",
           CASE WHEN subject <> 'code' THEN octet_length(document) END AS "designBytes",
           coalesce(jsonb_array_length(jsonb_path_query_array(gates, '$.failures[*] ? (@.emptySignal == true)')), 0) AS "emptySignals",
           coalesce(usd, 0)::float8 AS "costUsd"
    FROM rounds LEFT JOIN (
      SELECT ${JSON.stringify(SUBJECT_OF)}::jsonb ->> phase AS subject, round AS number, sum("costUsd") AS usd
      FROM calls WHERE "ticketId" = ${ticketId} GROUP BY 1, 2
    ) cost USING (subject, number)
    WHERE "ticketId" = ${ticketId}
    ORDER BY "startedAt", subject DESC, number`;
  return rows.map(({ newCount, repeatedCount, resolvedCount, startedAt, endedAt, ...round }) => ({
    ...round,
    blockers: { new: newCount, repeated: repeatedCount, resolved: resolvedCount },
    startedAt: startedAt.toISOString(),
    endedAt: endedAt?.toISOString() ?? null,
  }));
}

export async function readRound(store: Store, ticketId: number, subject: RoundSubject, number: number) {
  const [rounds, row, findings, resolved] = await Promise.all([
    listRounds(store, ticketId),
    store.db.round.findUnique({ where: { ticketId_subject_number: { ticketId, subject, number } } }),
    store.db.finding.findMany({ where: { ticketId, subject, round: number } }),
    resolvedIn(store, ticketId, subject, number),
  ]);
  const round = rounds.find((one) => one.subject === subject && one.number === number);
  if (!round || !row) return null;
  return {
    ...round,
    document: row.document,
    gates: fromJson<GateReport | null>(row.gates),
    findings: findings.sort(blockersFirst).map((finding) => ({
      ...findingView(finding),
      history: finding.history as VerdictFinding['history'],
      ruling: finding.ruling as Ruling['decision'] | null,
    })),
    resolved: resolved.sort(blockersFirst).map(findingView),
  };
}

/** The findings that a round's verdict names as resolved, each as it was last worded. */
const resolvedIn = (store: Store, ticketId: number, subject: RoundSubject, round: number) =>
  store.db.$queryRaw<FindingRow[]>`
    SELECT DISTINCT ON (id) * FROM findings
    WHERE "ticketId" = ${ticketId} AND subject = ${subject} AND round < ${round} AND id IN (
      SELECT jsonb_array_elements_text(data->'resolved') FROM events
      WHERE "ticketId" = ${ticketId} AND type = 'verdict_reached'
        AND data->>'subject' = ${subject} AND (data->>'round')::int = ${round})
    ORDER BY id, round DESC`;

const blockersFirst = (a: FindingRow, b: FindingRow) =>
  Number(b.blocking) - Number(a.blocking) || a.id.localeCompare(b.id, 'en', { numeric: true });

const findingView = ({ id, severity, blocking, location, claim, lenses }: FindingRow): Finding => ({
  id,
  severity: severity as Finding['severity'],
  blocking,
  location,
  claim,
  lenses,
});

/** Round 0 is the plan. */
export async function readDesign(store: Store, ticketId: number, round: number): Promise<string | null> {
  const where = { ticketId, subject: round === 0 ? 'plan' : 'design', number: round || 1 };
  return (await store.db.round.findFirst({ where, select: { document: true } }))?.document ?? null;
}

/** The change after a code round, or else as it stands. Null when there is no such ticket or round. */
export async function readCodeDiff(store: Store, ticketId: number, round: number | undefined) {
  const ticket = await store.db.ticket.findUnique({ where: { id: ticketId }, select: { state: true } });
  if (!ticket) return null;
  const { attempt, head } = fromJson<TicketState>(ticket.state);
  let commit = attempt?.gates?.commit ?? attempt?.change.commit ?? head;
  if (round !== undefined) {
    const where = { ticketId, subject: 'code', number: round };
    const row = await store.db.round.findFirst({ where, select: { commit: true } });
    if (!row) return null;
    commit = row.commit;
  }
  const stored = commit
    ? await store.db.commit.findUnique({ where: { ticketId_sha: { ticketId, sha: commit } }, select: { patch: true } })
    : null;
  return { commit, patch: stored?.patch ?? '' };
}
