import { MAX_OUTPUT_TOKENS, MIN_OUTPUT_TOKENS, type HoldRequest } from '../metering.ts';
import { perToken, type Price, type Rates } from './price.ts';
import type { Picodollars } from './usd.ts';

export interface WorstCase {
  maxTokens: number;
  amount: Picodollars;
}

/** The most that a request can cost, however its input is cached and whichever tier it falls in. */
export function worstCase(price: Price, request: HoldRequest): WorstCase {
  const { input, outputToken } = dearest(price, request);
  return { maxTokens: MAX_OUTPUT_TOKENS, amount: input + outputToken * BigInt(MAX_OUTPUT_TOKENS) };
}

/** The worst case with `maxTokens` lowered to fit in `room`, or null when no useful reply would fit. */
export function worstCaseWithin(price: Price, request: HoldRequest, room: Picodollars): WorstCase | null {
  const whole = worstCase(price, request);
  if (whole.amount <= room) return whole;
  const { input, outputToken } = dearest(price, request);
  if (input + outputToken * BigInt(MIN_OUTPUT_TOKENS) > room) return null;
  const maxTokens = (room - input) / outputToken;
  return { maxTokens: Number(maxTokens), amount: input + outputToken * maxTokens };
}

function dearest(price: Price, { inputTokens, cacheLifetime }: HoldRequest) {
  const reachable = [price, ...price.tiers.filter(({ aboveTokens }) => inputTokens > aboveTokens)];
  const highest = (kinds: (keyof Rates)[]) =>
    perToken(Math.max(...reachable.flatMap(({ rates }) => kinds.map((kind) => rates[kind]))));
  // Some vendors charge for writing to a cache that the request never asked for.
  const inputRate = highest(['input', 'cacheRead', 'cacheWrite5m', cacheLifetime === '1h' ? 'cacheWrite1h' : 'input']);
  return { input: inputRate * BigInt(Math.ceil(inputTokens)), outputToken: highest(['output']) };
}
