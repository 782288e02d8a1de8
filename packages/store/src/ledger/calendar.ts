import { z } from 'zod';
import type { Store } from '../store.ts';

const calendarSchema = z.object({
  timeZone: z.string(),
  today: z.string(),
  month: z.string(),
  /** How much of the month has passed, with the fraction of today. */
  elapsedDays: z.number(),
});

export type Calendar = z.infer<typeof calendarSchema>;

/** The date by the database's clock in the installation's time zone, as holds reckon it. */
export async function readCalendar(store: Store): Promise<Calendar> {
  const [row] = await store.db.$queryRaw<unknown[]>`
    SELECT "timeZone", to_char(local, 'YYYY-MM-DD') AS today, to_char(local, 'YYYY-MM') AS month,
      extract(epoch FROM local - date_trunc('month', local))::float8 / 86400 AS "elapsedDays"
    FROM installation, timezone("timeZone", now()) AS local`;
  return calendarSchema.parse(row);
}
