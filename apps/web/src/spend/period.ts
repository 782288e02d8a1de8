import type { Spend } from '@capstan/api/contract/spend';
import type { Slice } from '@capstan/core/money/slices';

export type Period = Pick<Spend, 'month' | 'demo'>;

const search = ({ month, demo }: Period, more: Record<string, string> = {}) =>
  new URLSearchParams({ ...(month && { month }), ...(demo && { demo: 'true' }), ...more }).toString();

export const spendHref = (period: Period) => `/spend?${search(period)}`;

/** The page of tickets behind a figure. */
export const sliceHref = (period: Period, slice: Slice['slice'], key?: string) =>
  `/spend/tickets?${search(period, { slice, ...(key && { key }) })}`;

// The API has already put days in the installation's time zone, so the browser's must not move them.
const calendarName = (options: Intl.DateTimeFormatOptions) => {
  const format = new Intl.DateTimeFormat('en-US', { ...options, timeZone: 'UTC' });
  return (date: string) => (Number.isNaN(Date.parse(date)) ? date : format.format(new Date(date)));
};

export const monthName = calendarName({ month: 'long', year: 'numeric' });
export const shortMonthName = calendarName({ month: 'short' });
export const dayName = calendarName({ month: 'short', day: 'numeric' });
