import { priceSchema, type Price } from '@capstan/core/money/price';
import { PRICE_TABLE } from '@capstan/core/money/price-table';
import type { Store } from '../store.ts';
import { readCalendar } from './calendar.ts';
import { libraryPrice } from './library-price.ts';

/** The admin's override, else Capstan's table, else the library's list. */
export async function priceOf(store: Store, model: string): Promise<Price | null> {
  const override = await store.db.priceOverride.findUnique({ where: { model } });
  return override ? priceSchema.parse(override.price) : (PRICE_TABLE.get(model) ?? libraryPrice(model));
}

/** Today's prices, leaving out models that have none. */
export async function pricesOf(store: Store, models: string[]): Promise<(Price & { model: string })[]> {
  const prices = await Promise.all(models.map((model) => priceOf(store, model)));
  return models.flatMap((model, i) => (prices[i] ? [{ model, ...prices[i] }] : []));
}

export async function unpricedModels(store: Store, models: string[]): Promise<string[]> {
  const distinct = [...new Set(models)];
  const priced = await pricesOf(store, distinct);
  return distinct.filter((name) => !priced.some(({ model }) => model === name));
}

/** Every model that is in Capstan's table, is overridden, or has been paid for. */
export async function knownModels(store: Store): Promise<string[]> {
  const known = await store.db.$queryRaw<{ model: string }[]>`
    SELECT model FROM price_overrides UNION SELECT key FROM spend_totals WHERE dimension = 'model' AND book <> 'demo'`;
  return [...new Set([...PRICE_TABLE.keys(), ...known.map(({ model }) => model)])].toSorted();
}

export async function overridePrice(
  store: Store,
  model: string,
  given: Pick<Price, 'rates' | 'tiers'>,
): Promise<Price> {
  const { today } = await readCalendar(store);
  const tiers = given.tiers.toSorted((a, b) => a.aboveTokens - b.aboveTokens);
  const price = priceSchema.parse({ source: 'override', date: today, rates: given.rates, tiers });
  await store.db.priceOverride.upsert({ where: { model }, create: { model, price }, update: { price } });
  return price;
}

/** False when the model had no override. */
export async function removePriceOverride(store: Store, model: string): Promise<boolean> {
  const { count } = await store.db.priceOverride.deleteMany({ where: { model } });
  return count > 0;
}
