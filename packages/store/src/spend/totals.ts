import { addMonths, daysOf } from '@capstan/core/money/month';
import type { Store } from '../store.ts';
import { booksOf, type Period } from './period.ts';
import { COST } from './slices.ts';

const MONTHS_SHOWN = 12;

export interface Dollars {
  totalUsd: number;
  measuredUsd: number;
  estimatedUsd: number;
  labUsd: number;
}

const NOTHING: Dollars = { totalUsd: 0, measuredUsd: 0, estimatedUsd: 0, labUsd: 0 };

/** The period's dollars in all, by day, and by month for the year that ends with `lastMonth`. */
export async function totalsOverTime(store: Store, { month, book }: Period, lastMonth: string) {
  const months = Array.from({ length: MONTHS_SHOWN }, (_, i) => addMonths(lastMonth, i + 1 - MONTHS_SHOWN));
  const rows = await store.db.$queryRaw<(Dollars & { span: string })[]>`
    SELECT coalesce(key, month) AS span, sum(${COST})::float8 AS "totalUsd",
      coalesce(sum("measuredUsd") FILTER (WHERE book <> 'lab'), 0)::float8 AS "measuredUsd",
      coalesce(sum("estimatedUsd") FILTER (WHERE book <> 'lab'), 0)::float8 AS "estimatedUsd",
      coalesce(sum(${COST}) FILTER (WHERE book = 'lab'), 0)::float8 AS "labUsd"
    FROM spend_totals s
    WHERE dimension = 'day' AND book = ANY (${booksOf(book)}) AND month = ANY (${[month, ...months]})
    GROUP BY month, ROLLUP (key) HAVING key IS NULL OR month = ${month}`;
  const bySpan = new Map(rows.map(({ span, ...dollars }) => [span, dollars]));
  const during = (span: string) => bySpan.get(span) ?? NOTHING;
  return {
    ...during(month),
    days: daysOf(month).map((day) => ({ day, ...during(day) })),
    months: months.map((each) => ({ month: each, ...during(each) })),
  };
}

export interface Part {
  key: string;
  name: string;
  usd: number;
}

/** Breakdowns by what is known of a call, and the figures that need nothing of a ticket. */
export async function totalsOfCalls(store: Store, { month, book }: Period) {
  const [row] = await store.db.$queryRaw<
    [
      {
        calls: number;
        cacheSavedUsd: number;
        laterRoundsUsd: number;
        demoUsd: number;
        parts: (Part & { by: string })[];
      },
    ]
  >`
    SELECT coalesce(sum(calls) FILTER (WHERE dimension = 'round'), 0)::int AS calls,
      coalesce(sum("cacheSavedUsd") FILTER (WHERE dimension = 'round'), 0)::float8 AS "cacheSavedUsd",
      coalesce(sum(${COST}) FILTER (WHERE dimension = 'round' AND key <> '1'), 0)::float8 AS "laterRoundsUsd",
      (SELECT coalesce(sum(${COST}), 0)::float8 FROM spend_totals s WHERE dimension = 'day' AND book = 'demo' AND month = ${month}) AS "demoUsd",
      coalesce(json_agg(
        json_build_object('by', dimension, 'key', key, 'name', coalesce(r.name, key), 'usd', ${COST}) ORDER BY ${COST} DESC, key
      ), '[]') AS parts
    FROM spend_totals s LEFT JOIN repositories r ON dimension = 'repository' AND r.id::text = key
    WHERE dimension IN ('repository', 'phase', 'role', 'model', 'round') AND book = ${book} AND month = ${month} AND calls > 0`;
  return row;
}
