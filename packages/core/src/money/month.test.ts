import { expect, test } from 'vitest';
import { addMonths, daysOf, forecast } from './month.ts';

const thirtyDays = (usdOn: (day: number) => number) => Array.from({ length: 30 }, (_, i) => usdOn(i + 1));

test('months have their own lengths and wrap around the year', () => {
  expect(['2027-02', '2028-02', '2027-12'].map((month) => daysOf(month).at(-1))).toEqual([
    '2027-02-28',
    '2028-02-29',
    '2027-12-31',
  ]);
  expect([addMonths('2027-01', -1), addMonths('2027-12', 1)]).toEqual(['2026-12', '2028-01']);
});

test.each([
  ['nothing spent', () => 0, 10, null],
  ['a steady pace', (day: number) => (day <= 10 ? 2 : 0), 10, 60],
  ['a start late in the month', (day: number) => (day === 19 || day === 20 ? 10 : 0), 20, 120],
  ['an early burst that has ended', (day: number) => (day === 1 ? 100 : 0), 20, 100],
  ['a busy first morning', (day: number) => (day === 1 ? 4 : 0), 0.25, 123],
])('the forecast after %s', (_, usdOn, elapsedDays, expected) => {
  expect(forecast(thirtyDays(usdOn), elapsedDays)).toBe(expected);
});
