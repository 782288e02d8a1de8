import { z } from 'zod';
import { NO_USAGE, type Usage } from '../metering.ts';
import type { Picodollars } from './usd.ts';

const rate = z
  .number()
  .min(0)
  .max(10_000)
  .refine((usd) => Number(usd.toFixed(6)) === usd, 'A rate has at most six decimal places');

/** Dollars for a million tokens of each kind. */
export const ratesSchema = z.strictObject({
  input: rate,
  cacheRead: rate,
  cacheWrite5m: rate,
  cacheWrite1h: rate,
  output: rate,
});

export const priceSchema = z.strictObject({
  source: z.enum(['override', 'capstan', 'genai-prices']),
  /** When the rates were checked or set. The library does not say. */
  date: z.iso.date().nullable(),
  rates: ratesSchema,
  /** A call whose whole input is above a tier's threshold pays that tier's rates on all its tokens. Lowest first. */
  tiers: z.array(z.strictObject({ aboveTokens: z.number().int().positive(), rates: ratesSchema })),
});

export type Rates = z.infer<typeof ratesSchema>;
export type Price = z.infer<typeof priceSchema>;
export type GivenRates = Pick<Rates, 'input' | 'output'> & Partial<Rates>;

export const TOKEN_KINDS = ratesSchema.keyof().options;

/** A cache rate that is not given brings neither a discount nor a surcharge. */
export function completeRates({ input, output, cacheRead, cacheWrite5m, cacheWrite1h }: GivenRates): Rates {
  return {
    input,
    cacheRead: cacheRead ?? input,
    cacheWrite5m: cacheWrite5m ?? input,
    cacheWrite1h: cacheWrite1h ?? cacheWrite5m ?? input,
    output,
  };
}

export const perToken = (usdPerMillion: number): Picodollars => BigInt(Math.round(usdPerMillion * 1e6));

export const wholeInput = (usage: Usage): number =>
  usage.input + usage.cacheRead + usage.cacheWrite5m + usage.cacheWrite1h;

export function ratesFor({ rates, tiers }: Price, usage: Usage): Rates {
  return tiers.findLast(({ aboveTokens }) => wholeInput(usage) > aboveTokens)?.rates ?? rates;
}

export function costOf(price: Price, usage: Usage): Picodollars {
  const rates = ratesFor(price, usage);
  return TOKEN_KINDS.reduce((sum, kind) => sum + BigInt(usage[kind]) * perToken(rates[kind]), 0n);
}

/** Against the same tokens sent with no cache. Negative when writes cost more than reads saved. */
export function cacheSaving(price: Price, usage: Usage): Picodollars {
  const uncached = { ...NO_USAGE, input: wholeInput(usage), output: usage.output };
  return costOf(price, uncached) - costOf(price, usage);
}
