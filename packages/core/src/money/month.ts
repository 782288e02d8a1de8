/** The share of a monthly budget at which people are warned. */
export const WARNING_SHARE = 0.8;

const PACE_DAYS = 7;

/** The days of a month such as `2027-02`, as `2027-02-01` and on. */
export function daysOf(month: string): string[] {
  const length = new Date(Date.UTC(Number(month.slice(0, 4)), Number(month.slice(5)), 0)).getUTCDate();
  return Array.from({ length }, (_, i) => `${month}-${String(i + 1).padStart(2, '0')}`);
}

export function addMonths(month: string, count: number): string {
  return new Date(Date.UTC(Number(month.slice(0, 4)), Number(month.slice(5)) - 1 + count)).toISOString().slice(0, 7);
}

/**
 * The month's total if the rest of it goes at the pace of today and the week before, or of the days since its first
 * spend if they are fewer. `dailyUsd` has an entry for every day of the month. Null while nothing is spent.
 */
export function forecast(dailyUsd: number[], elapsedDays: number): number | null {
  const firstSpend = dailyUsd.findIndex((usd) => usd > 0);
  if (firstSpend < 0) return null;
  const sumFrom = (day: number) => dailyUsd.slice(day).reduce((sum, usd) => sum + usd, 0);
  const from = Math.max(firstSpend, Math.floor(elapsedDays) - PACE_DAYS);
  // A busy first hour is not taken for the pace of every hour.
  const pace = sumFrom(from) / Math.max(1, elapsedDays - from);
  return sumFrom(0) + pace * (dailyUsd.length - elapsedDays);
}
