import { Prisma } from '../generated/client.ts';
import type { Store } from '../store.ts';
import { booksOf, during, type Period } from './period.ts';
import { COST, ticketsOf } from './slices.ts';

const { sql } = Prisma;
const BATCH_ROWS = 2000;

/** A table too long to hold in memory. Amounts are exact decimal text. */
export interface Sheet {
  columns: string[];
  batches: AsyncIterable<(string | null)[][]>;
}

type Columns = Record<string, Prisma.Sql>;

const TICKET_COLUMNS: Columns = {
  ticket: sql`t.id`,
  title: sql`t.title`,
  repository: sql`r.name`,
  requester: sql`t.requester`,
  labels: sql`array_to_string(t.labels, ', ')`,
  ticket_status: sql`t.status`,
};

const cellsOf = (columns: Columns) =>
  sql`ARRAY[${Prisma.join(Object.values(columns).map((value) => sql`(${value})::text`))}]`;

/** Every settled call of the period, or of one ticket in any month. */
export function callsSheet(store: Store, period: Period, ticketId?: number): Sheet {
  const columns: Columns = {
    call: sql`c.id`,
    time: sql`to_char(c.at AT TIME ZONE ${period.timeZone}, 'YYYY-MM-DD HH24:MI:SS')`,
    cost_usd: sql`trim_scale(c."costUsd")`,
    charge: sql`c.status`,
    book: sql`c.book`,
    ...TICKET_COLUMNS,
    experiment: sql`c."experimentId"`,
    phase: sql`c.phase`,
    role: sql`c.role`,
    round: sql`c.round`,
    model: sql`c.model`,
    input_tokens: sql`c."inputTokens"`,
    cache_read_tokens: sql`c."cacheReadTokens"`,
    cache_write_5m_tokens: sql`c."cacheWrite5mTokens"`,
    cache_write_1h_tokens: sql`c."cacheWrite1hTokens"`,
    output_tokens: sql`c."outputTokens"`,
    cache_saved_usd: sql`trim_scale(c."cacheSavedUsd")`,
  };
  const wanted = ticketId
    ? sql`"ticketId" = ${ticketId}`
    : sql`book = ANY (${booksOf(period.book)}) AND ${during(sql`at`, period)}`;
  const batches = inBatches<{ at: Date; id: number }>(
    (last) => store.db.$queryRaw`
      SELECT c.at, c.id, ${cellsOf(columns)} AS cells
      FROM (
        SELECT * FROM calls WHERE status <> 'held' AND ${wanted} AND ${last ? sql`(at, id) > (${last.at}, ${last.id})` : sql`true`}
        ORDER BY at, id LIMIT ${BATCH_ROWS}
      ) c
      LEFT JOIN tickets t ON t.id = c."ticketId" LEFT JOIN repositories r ON r.id = c."repositoryId"
      ORDER BY c.at, c.id`,
  );
  return { columns: Object.keys(columns), batches };
}

/** Every ticket that spent in the period, with its dollars in that month. */
export function ticketsSheet(store: Store, period: Period): Sheet {
  const columns: Columns = {
    ...TICKET_COLUMNS,
    calls: sql`s.calls`,
    cost_usd: sql`trim_scale(${COST})`,
    measured_usd: sql`trim_scale(s."measuredUsd")`,
    estimated_usd: sql`trim_scale(s."estimatedUsd")`,
    cache_saved_usd: sql`trim_scale(s."cacheSavedUsd")`,
    all_months_usd: sql`trim_scale(t."spentUsd")`,
  };
  const batches = inBatches<{ id: number }>(
    (last) => store.db.$queryRaw`
      SELECT t.id, ${cellsOf(columns)} AS cells FROM ${ticketsOf(period)} JOIN repositories r ON r.id = t."repositoryId"
      WHERE t.id > ${last?.id ?? 0} ORDER BY t.id LIMIT ${BATCH_ROWS}`,
  );
  return { columns: Object.keys(columns), batches };
}

async function* inBatches<Key>(readAfter: (last: Key | undefined) => Promise<(Key & { cells: (string | null)[] })[]>) {
  for (let rows = await readAfter(undefined); rows.length > 0; rows = await readAfter(rows.at(-1))) {
    yield rows.map(({ cells }) => cells);
  }
}
