import { Prisma } from '../generated/client.ts';
import { pageOf, type PageRequest } from '../queries/page.ts';
import type { Store } from '../store.ts';

export interface ExperimentRow {
  id: number;
  spec: unknown;
  requester: string;
  scripted: boolean;
  /** `stopping` is `stopped` with calls still under way. */
  status: 'running' | 'stopping' | 'stopped' | 'finished';
  problem: string | null;
  selfTest: unknown;
  createdAt: Date;
  trials: number;
  done: number;
  budgetUsd: number;
  costUsd: number;
}

const experiments = (store: Store, rest: Prisma.Sql) => store.db.$queryRaw<ExperimentRow[]>`
  SELECT e.id, spec, requester, scripted, problem, "selfTest", "createdAt", trials, done,
         "budgetUsd"::float8, "spentUsd"::float8 AS "costUsd",
         CASE WHEN status = 'stopped' AND EXISTS (
           SELECT FROM steps s WHERE s."experimentId" = e.id AND s.status = 'running'
         ) THEN 'stopping' ELSE status END AS status
  FROM experiments e
  JOIN experiment_budgets b ON b."experimentId" = e.id,
  LATERAL (SELECT count(*)::int AS trials, count(result)::int AS done FROM trials t WHERE t."experimentId" = e.id) counts
  ${rest}`;

export const readExperiment = async (store: Store, id: number) =>
  (await experiments(store, Prisma.sql`WHERE e.id = ${id}`))[0];

export async function listExperiments<Item>(store: Store, page: PageRequest, view: (row: ExperimentRow) => Item) {
  const before = page.cursor === undefined ? Prisma.empty : Prisma.sql`WHERE e.id < ${page.cursor}`;
  const rows = await experiments(store, Prisma.sql`${before} ORDER BY e.id DESC LIMIT ${page.limit + 1}`);
  return pageOf(rows, page.limit, view);
}

export const finishedTrials = (store: Store, experimentId: number) =>
  store.db.trial.findMany({
    where: { experimentId, status: 'done' },
    select: { number: true, name: true, result: true },
    orderBy: { number: 'asc' },
  });

/** Asking for no ticket lets the query skip the tickets' calls by their index. */
export const costsByStage = (store: Store, experimentId: number) =>
  store.db.$queryRaw<{ stage: string; calls: number; usd: number }[]>`
    SELECT phase AS stage, count(*)::int AS calls, sum("costUsd")::float8 AS usd FROM calls
    WHERE "ticketId" IS NULL AND "experimentId" = ${experimentId} AND status IN ('measured', 'estimated')
    GROUP BY phase`;

export const readTrial = (store: Store, experimentId: number, number: number) =>
  store.db.trial.findUnique({
    where: { experimentId_number: { experimentId, number } },
    select: {
      number: true,
      name: true,
      result: true,
      replies: { select: { stage: true, round: true, question: true, text: true }, orderBy: { at: 'asc' } },
    },
  });
