import { priceSchema, ratesSchema } from '@capstan/core/money/price';
import { z } from 'zod';
import { endpoint, EVERYONE } from './endpoint.ts';
import { done, page, pageQuery } from './fields.ts';

const model = z.string().regex(/^[\w.:@/-]{1,200}$/, 'Expected a model name such as claude-sonnet-5-6');

const givenRates = ratesSchema
  .partial({ cacheRead: true, cacheWrite5m: true, cacheWrite1h: true })
  .describe('Dollars for a million tokens. A cache rate that is left out follows `input`');

const modelPriceSchema = priceSchema.extend({ model: z.string() });
export type ModelPrice = z.infer<typeof modelPriceSchema>;

export const listPrices = endpoint({
  method: 'get',
  path: '/prices',
  summary: "List today's prices",
  roles: EVERYONE,
  query: pageQuery.extend({ model: model.optional().describe('Only this model, which need not have been used') }),
  response: page(modelPriceSchema),
});

export const overridePrice = endpoint({
  method: 'put',
  path: '/prices',
  summary: "Override a model's price",
  roles: ['admin'],
  body: z.strictObject({
    model,
    rates: givenRates,
    tiers: z
      .array(z.strictObject({ aboveTokens: z.number().int().positive(), rates: givenRates }))
      .max(10)
      .default([]),
  }),
  response: modelPriceSchema,
});

export const removePriceOverride = endpoint({
  method: 'delete',
  path: '/prices',
  summary: "Remove the override of a model's price",
  roles: ['admin'],
  query: z.object({ model }),
  response: done,
});
