import { Prisma } from '../generated/client.ts';

/** One month of either real ticket dollars or the demo's, which never mix. */
export interface Period {
  month: string;
  timeZone: string;
  book: 'tickets' | 'demo';
}

/** The books that make up a period's total: the lab's dollars are real, though no ticket's. */
export const booksOf = (book: Period['book']): string[] => (book === 'demo' ? ['demo'] : ['tickets', 'lab']);

/** The range is for an index. It is a day wide of the month, because a clock change can make midnight ambiguous. */
export const during = (time: Prisma.Sql, { month, timeZone }: Period) => Prisma.sql`(
  ${time} >= ${`${month}-01`}::timestamptz - interval '1 day'
  AND ${time} < ${`${month}-01`}::timestamptz + interval '1 month 1 day'
  AND to_char(${time} AT TIME ZONE ${timeZone}, 'YYYY-MM') = ${month})`;
