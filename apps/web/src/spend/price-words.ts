import type { Price, Rates } from '@capstan/core/money/price';

export const TOKEN_NAMES: Record<keyof Rates, string> = {
  input: 'Input',
  cacheRead: 'Cache read',
  cacheWrite5m: 'Cache write, 5 min',
  cacheWrite1h: 'Cache write, 1 hour',
  output: 'Output',
};

const SOURCES: Record<Price['source'], string> = {
  override: 'Override',
  capstan: "Capstan's table",
  'genai-prices': 'The genai-prices list',
};

export const priceOrigin = ({ source, date }: Pick<Price, 'source' | 'date'>) =>
  date ? `${SOURCES[source]}, ${date}` : SOURCES[source];

const EXACT = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD', maximumFractionDigits: 12 });

/** With every digit, for checking against a bill. */
export const exactUsd = (amount: number) => EXACT.format(amount);
