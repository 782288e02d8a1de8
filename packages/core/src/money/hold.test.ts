import fc from 'fast-check';
import { expect, test } from 'vitest';
import { worstCase, worstCaseWithin } from './hold.ts';
import { PRICE_TABLE } from './price-table.ts';
import { costOf } from './price.ts';
import { parseUsd, usdText } from './usd.ts';

const sonnet = PRICE_TABLE.get('claude-sonnet-5-6')!;
const request = { model: '', inputTokens: 10_000, cacheLifetime: '5m' } as const;

test('input is held at the dearest rate that the request can incur', () => {
  expect(usdText(worstCase(sonnet, request).amount)).toBe('0.345');
  expect(usdText(worstCase(sonnet, { ...request, cacheLifetime: '1h' }).amount)).toBe('0.36');
});

test.each([
  ['1', 32_000],
  ['0.345', 32_000],
  ['0.344999', 31_999],
  ['0.06596', 4096],
  ['0.065959', undefined],
])('room for $%s allows %s output tokens', (room, maxTokens) => {
  expect(worstCaseWithin(sonnet, request, parseUsd(room))?.maxTokens).toBe(maxTokens);
});

test('no usage within the bounds costs more than the hold, nor the hold more than the room', () => {
  const rate = fc.nat(50_000).map((thousandths) => thousandths / 1000);
  const each = <T>(value: fc.Arbitrary<T>) =>
    fc.record({ input: value, cacheRead: value, cacheWrite5m: value, cacheWrite1h: value, output: value });
  const price = fc.record({
    source: fc.constant('override' as const),
    date: fc.constant(null),
    rates: each(rate),
    tiers: fc.array(fc.record({ aboveTokens: fc.nat(300_000), rates: each(rate) }), { maxLength: 1 }),
  });
  const room = fc.bigInt(0n, parseUsd('30'));

  fc.assert(
    fc.property(price, each(fc.nat(80_000)), fc.nat(50_000), room, (given, tokens, margin, left) => {
      const inputTokens = tokens.input + tokens.cacheRead + tokens.cacheWrite5m + tokens.cacheWrite1h + margin;
      const hold = worstCaseWithin(given, { model: '', inputTokens, cacheLifetime: '1h' }, left);
      fc.pre(hold !== null);
      expect(hold.amount).toBeLessThanOrEqual(left);
      expect(costOf(given, { ...tokens, output: hold.maxTokens })).toBeLessThanOrEqual(hold.amount);
    }),
    { seed: 6, numRuns: 1000 },
  );
});
