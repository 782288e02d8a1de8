import { expect, test } from 'vitest';
import { createTestStore } from '../testing/store.ts';
import { libraryPrice } from './library-price.ts';
import { knownModels, overridePrice, priceOf, pricesOf, removePriceOverride, unpricedModels } from './prices.ts';

const rates = { input: 1, cacheRead: 0.1, cacheWrite5m: 1.25, cacheWrite1h: 2, output: 5 };

test.each([
  ['claude-haiku-5-5', 'capstan'],
  ['openai/gpt-5', 'genai-prices'],
])('an override of %s comes before the %s list until it is removed', async (model, source) => {
  const store = await createTestStore();
  expect(await priceOf(store, model)).toMatchObject({ source });

  const price = await overridePrice(store, model, { rates, tiers: [] });
  expect(price).toEqual({ source: 'override', date: expect.stringMatching(/^\d{4}-/), rates, tiers: [] });
  expect(await pricesOf(store, await knownModels(store))).toContainEqual({ model, ...price });

  expect(await removePriceOverride(store, model)).toBe(true);
  expect(await priceOf(store, model)).toMatchObject({ source });
});

test("the library's long-context rates become a tier", async () => {
  expect(await libraryPrice('openai/gemini-3-pro-preview')).toMatchObject({
    rates: { input: 2, cacheRead: 0.2, cacheWrite5m: 2, output: 12 },
    tiers: [{ aboveTokens: 200_000, rates: { input: 4, cacheRead: 0.4, cacheWrite5m: 4, output: 18 } }],
  });
});

test('models that no list knows are named once', async () => {
  const store = await createTestStore();
  const models = ['claude-sonnet-5-6', 'claude-sonet-5-6', 'openai/gpt-5', 'claude-sonet-5-6', 'constructor'];
  expect(await unpricedModels(store, models)).toEqual(['claude-sonet-5-6', 'constructor']);
});
