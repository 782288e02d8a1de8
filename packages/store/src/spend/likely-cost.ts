import type { Action, Reason } from '@capstan/core';
import { Prisma } from '../generated/client.ts';
import type { Store } from '../store.ts';
import { IS_FINISHED } from './slices.ts';

const LEAST_SAMPLES = 5;
const MOST_SAMPLES = 100;

export interface LikelyCost {
  samples: number;
  /** The 10th, 50th and 90th percentiles. Null when there is too little history. */
  range: { lowUsd: number; medianUsd: number; highUsd: number } | null;
}

/** From the repository's latest tickets that ran to their end. One that was cancelled does not show what it needed. */
export function likelyTicketCost(store: Store, repositoryId: number): Promise<LikelyCost> {
  return rangeOf(
    store,
    Prisma.sql`
      SELECT "spentUsd" AS usd FROM tickets
      WHERE "repositoryId" = ${repositoryId} AND status IN ('pr_open', 'merged', 'closed')
      ORDER BY id DESC LIMIT ${MOST_SAMPLES}`,
  );
}

/** What the repository's finished tickets went on to spend after a person overrode the same kind of stop. */
export function likelyCostAfter(
  store: Store,
  repositoryId: number,
  reason: Reason,
  action?: Action,
): Promise<LikelyCost> {
  return rangeOf(
    store,
    Prisma.sql`
      SELECT (SELECT coalesce(sum("costUsd"), 0) FROM calls WHERE "ticketId" = overrides.id AND at >= "resolvedAt") AS usd
      FROM (
        SELECT t.id, e."resolvedAt" FROM escalations e
        CROSS JOIN unnest(e."ticketIds") AS parked JOIN tickets t ON t.id = parked
        WHERE e."resolvedAt" IS NOT NULL AND e.reason = ${reason} AND t."repositoryId" = ${repositoryId} AND ${IS_FINISHED}
          AND ${action ? Prisma.sql`e.resolution->>'action' = ${action}` : Prisma.sql`e.resolution->>'action' <> 'cancel'`}
        ORDER BY e."resolvedAt" DESC LIMIT ${MOST_SAMPLES}
      ) overrides`,
  );
}

async function rangeOf(store: Store, amounts: Prisma.Sql): Promise<LikelyCost> {
  const [{ samples, percentiles }] = await store.db.$queryRaw<
    [{ samples: number; percentiles: [number, number, number] }]
  >`
    SELECT count(*)::int AS samples, percentile_cont(ARRAY[0.1, 0.5, 0.9]) WITHIN GROUP (ORDER BY usd::float8) AS percentiles
    FROM (${amounts}) amounts`;
  if (samples < LEAST_SAMPLES) return { samples, range: null };
  const [lowUsd, medianUsd, highUsd] = percentiles;
  return { samples, range: { lowUsd, medianUsd, highUsd } };
}
