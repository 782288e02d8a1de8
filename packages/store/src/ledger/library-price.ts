import { completeRates, type Price } from '@capstan/core/money/price';
import type { ModelPrice } from '@pydantic/genai-prices';

/** The vendor's list price as @pydantic/genai-prices bundles it. Nothing is fetched. */
export async function libraryPrice(model: string): Promise<Price | null> {
  // Loaded on first need: it is a megabyte that Capstan's own table usually makes unnecessary.
  const { calcPrice } = await import('@pydantic/genai-prices');
  const name = model.replace(/^openai\//, '');
  // A name that still has a maker's prefix, as in google/gemini-3-pro-preview, is a router's.
  const listed = calcPrice({}, name, name.includes('/') ? { providerId: 'openrouter' } : {})?.model_price;
  // With no rate for tokens, or a fee for each request, the ledger would count less than the bill.
  if (!listed?.input_mtok || !listed.output_mtok || listed.requests_kcount) return null;

  const thresholds = Object.values(listed).flatMap((rate) =>
    typeof rate === 'object' ? rate.tiers.map(({ start }) => start) : [],
  );
  return {
    source: 'genai-prices',
    date: null,
    rates: ratesAbove(listed, 0),
    tiers: [...new Set(thresholds)]
      .toSorted((a, b) => a - b)
      .map((aboveTokens) => ({ aboveTokens, rates: ratesAbove(listed, aboveTokens) })),
  };
}

function ratesAbove(listed: ModelPrice, tokens: number) {
  const rate = (key: string) => {
    const given = listed[key];
    const usd =
      typeof given === 'object' ? (given.tiers.findLast(({ start }) => start <= tokens)?.price ?? given.base) : given;
    return usd === undefined ? undefined : Number(usd.toFixed(6));
  };
  return completeRates({
    input: rate('input_mtok') ?? 0,
    cacheRead: rate('cache_read_mtok'),
    cacheWrite5m: rate('cache_write_mtok'),
    cacheWrite1h: rate('cache_write_1h_mtok'),
    output: rate('output_mtok') ?? 0,
  });
}
