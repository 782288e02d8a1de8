import type { Store } from '../store.ts';
import type { Period } from './period.ts';
import { COST, IS_ABANDONED, IS_FINISHED, IS_WITHOUT_CODE, sharesOf, ticketsOf } from './slices.ts';
import type { Part } from './totals.ts';

/** Requesters and labels are free text, so there can be any number of them. */
const MOST_PARTS = 200;

interface TicketFigures {
  tickets: { count: number; finished: number; medianUsd: number | null; p90Usd: number | null };
  merged: { count: number; usdEach: number | null };
  waste: { totalUsd: number; abandonedUsd: number; invalidOutputUsd: number; interruptedUsd: number };
  withoutCode: { count: number; usd: number };
  parts: (Part & { by: string })[];
}

/** Everything that depends on how a period's tickets stand now, from one pass over them. */
export async function ticketFigures(store: Store, period: Period): Promise<TicketFigures> {
  const [row] = await store.db.$queryRaw<[TicketFigures]>`
    WITH spenders AS (
      SELECT ${COST} AS usd, s."estimatedUsd", t."spentUsd"::float8, t.requester, t.labels,
        ${IS_FINISHED} AS finished, ${IS_ABANDONED} AS abandoned, ${IS_WITHOUT_CODE} AS without_code
      FROM ${ticketsOf(period)}
    ), sums AS (
      SELECT count(*) AS tickets, count(*) FILTER (WHERE finished) AS finished, coalesce(sum(usd), 0) AS usd,
        percentile_cont(ARRAY[0.5, 0.9]) WITHIN GROUP (ORDER BY "spentUsd") FILTER (WHERE finished) AS percentiles,
        coalesce(sum(usd) FILTER (WHERE abandoned), 0) AS abandoned,
        coalesce(sum("estimatedUsd") FILTER (WHERE NOT abandoned), 0) AS interrupted,
        count(*) FILTER (WHERE without_code) AS without_code,
        coalesce(sum(usd) FILTER (WHERE without_code), 0) AS without_code_usd
      FROM spenders
    ), parts AS (
      (SELECT 'requester' AS by, requester AS key, requester AS name, sum(usd) AS usd
        FROM spenders GROUP BY requester ORDER BY usd DESC, key LIMIT ${MOST_PARTS})
      UNION ALL
      (SELECT 'label', coalesce(label, '') AS key, coalesce(label, 'No label'), sum(usd) AS usd
        FROM (SELECT labels, sum(usd) AS usd FROM spenders GROUP BY labels) alike
        LEFT JOIN LATERAL (SELECT DISTINCT unnest(labels) AS label) each_label ON true
        GROUP BY label ORDER BY usd DESC, key LIMIT ${MOST_PARTS})
    )
    SELECT
      json_build_object('count', tickets, 'finished', finished, 'medianUsd', percentiles[1], 'p90Usd', percentiles[2]) AS tickets,
      json_build_object('count', merged.count, 'usdEach', sums.usd / nullif(merged.count, 0)) AS merged,
      json_build_object('totalUsd', abandoned + invalid.usd + interrupted,
        'abandonedUsd', abandoned, 'invalidOutputUsd', invalid.usd, 'interruptedUsd', interrupted) AS waste,
      json_build_object('count', without_code, 'usd', without_code_usd) AS "withoutCode",
      (SELECT coalesce(json_agg(parts ORDER BY usd DESC, key), '[]') FROM parts) AS parts
    FROM sums,
      (SELECT count(*) FROM (${sharesOf(period, { slice: 'merged', key: '' })}) shares) merged,
      (SELECT coalesce(sum(usd), 0) AS usd FROM (${sharesOf(period, { slice: 'invalid_output', key: '' })}) shares) invalid`;
  return row;
}
