import type { Price, Rates } from './price.ts';

const CHECKED = '2027-01-04';

const SONNET: Rates = { input: 2, cacheRead: 0.1, cacheWrite5m: 2.5, cacheWrite1h: 4, output: 10 };
const OPUS: Rates = { input: 4, cacheRead: 0.2, cacheWrite5m: 5, cacheWrite1h: 8, output: 20 };

const listed = (rates: Rates, ...tiers: Price['tiers']): Price => ({ source: 'capstan', date: CHECKED, rates, tiers });

/** Capstan's own list. The 5.6 models' cache rates are taken to be those of 5.5, as resellers list them. */
export const PRICE_TABLE: ReadonlyMap<string, Price> = new Map([
  ['claude-sonnet-5-6', listed(SONNET)],
  ['claude-opus-5-6', listed(OPUS)],
  ['claude-sonnet-5-5', listed(SONNET)],
  ['claude-opus-5-5', listed(OPUS)],
  ['claude-opus-4-8', listed({ input: 5, cacheRead: 0.5, cacheWrite5m: 6.25, cacheWrite1h: 10, output: 25 })],
  [
    'claude-haiku-5-5',
    listed(
      { input: 0.1, cacheRead: 0.01, cacheWrite5m: 0.125, cacheWrite1h: 0.2, output: 0.5 },
      {
        aboveTokens: 100_000,
        rates: { input: 0.5, cacheRead: 0.05, cacheWrite5m: 0.625, cacheWrite1h: 1, output: 2.5 },
      },
    ),
  ],
]);
