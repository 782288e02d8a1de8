import { completeRates } from '@capstan/core/money/price';
import * as ledger from '@capstan/store/ledger/prices';
import { listPrices, overridePrice, removePriceOverride } from '../contract/prices.ts';
import { ApiError } from '../errors.ts';
import { DONE } from '../outcome.ts';
import { pageOfList } from '../page.ts';
import { route } from '../route.ts';

export const priceRoutes = [
  route(listPrices, async ({ store, query: { model, ...page } }) =>
    pageOfList(await ledger.pricesOf(store, model ? [model] : await ledger.knownModels(store)), page),
  ),

  route(overridePrice, async ({ store, body: { model, rates, tiers }, audit }) => {
    const price = await ledger.overridePrice(store, model, {
      rates: completeRates(rates),
      tiers: tiers.map((tier) => ({ ...tier, rates: completeRates(tier.rates) })),
    });
    audit(`${model}: $${rates.input} in, $${rates.output} out`);
    return { model, ...price };
  }),

  route(removePriceOverride, async ({ store, query: { model }, audit }) => {
    if (!(await ledger.removePriceOverride(store, model)))
      throw new ApiError(404, `The price of ${model} is not overridden.`);
    audit(model);
    return DONE;
  }),
];
