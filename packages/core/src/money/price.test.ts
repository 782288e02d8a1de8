import { expect, test } from 'vitest';
import { PRICE_TABLE } from './price-table.ts';
import { cacheSaving, completeRates, costOf, ratesSchema } from './price.ts';
import { parseUsd, usdText } from './usd.ts';

const NONE = { input: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0, output: 0 };
const sonnet = PRICE_TABLE.get('claude-sonnet-5-6')!;
const haiku = PRICE_TABLE.get('claude-haiku-5-5')!;

test('each kind of token is charged once, at its own rate', () => {
  const usage = { input: 1000, cacheRead: 20_000, cacheWrite5m: 3000, cacheWrite1h: 400, output: 50 };
  // 0.002 + 0.002 + 0.0075 + 0.0016 + 0.0005
  expect(usdText(costOf(sonnet, usage))).toBe('0.0136');
  // 24,400 tokens at $2 are 0.0488, and the input cost 0.0131.
  expect(usdText(cacheSaving(sonnet, usage))).toBe('0.0357');
  expect(usdText(cacheSaving(sonnet, { ...NONE, cacheWrite5m: 1000 }))).toBe('-0.0005');
});

test('past the long-context threshold, cached tokens included, the whole call pays the higher rates', () => {
  const atThreshold = { ...NONE, input: 10_000, cacheRead: 90_000, output: 1000 };
  expect(usdText(costOf(haiku, atThreshold))).toBe('0.0024');
  expect(usdText(costOf(haiku, { ...atThreshold, cacheRead: 90_001 }))).toBe('0.01200005');
});

test('a million small costs add up with no rounding', () => {
  const one = costOf(haiku, { ...NONE, cacheRead: 7 });
  expect(usdText(one)).toBe('0.00000007');
  expect(usdText(one * 1_000_000n)).toBe('0.07');
});

test.each(['0', '12', '-0.5', '0.000000000001', '99999999.999999999999'])('%s dollars survive as text', (text) => {
  expect(usdText(parseUsd(text))).toBe(text);
});

test('cache rates that are left out follow the input rate', () => {
  expect(completeRates({ input: 3, output: 9, cacheWrite5m: 4 })).toEqual({
    input: 3,
    cacheRead: 3,
    cacheWrite5m: 4,
    cacheWrite1h: 4,
    output: 9,
  });
});

test('a rate too fine to be exact is refused', () => {
  expect(ratesSchema.safeParse({ ...NONE, input: 0.000001 }).success).toBe(true);
  expect(ratesSchema.safeParse({ ...NONE, input: 0.0000015 }).success).toBe(false);
});
