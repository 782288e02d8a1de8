import { expect, test } from 'vitest';
import { addRepository, addTicket, backdate, changeTicket, openMeter, spend } from '../testing/ledger.ts';
import { createTestStore } from '../testing/store.ts';
import { likelyCostAfter, likelyTicketCost } from './likely-cost.ts';

test("a range needs five of the repository's own tickets that ran to their end", async () => {
  const store = await createTestStore();
  const [shop, blog] = [await addRepository(store), await addRepository(store, 'blog')];
  async function finish(repositoryId: number, status: string, usd: number) {
    const id = await addTicket(store, { repositoryId });
    await spend(await openMeter(store, id), usd);
    await changeTicket(store, id, { status });
  }
  for (const usd of [1, 2, 3, 4]) await finish(shop, 'merged', usd);
  await finish(shop, 'running', 9);
  await finish(shop, 'cancelled', 0.01);
  await finish(blog, 'merged', 9);
  expect(await likelyTicketCost(store, shop)).toEqual({ samples: 4, range: null });

  await finish(shop, 'pr_open', 5);
  expect((await likelyTicketCost(store, shop)).range).toEqual({ lowUsd: 1.4, medianUsd: 3, highUsd: 4.6 });
});

test("an override's range counts only what was spent after the same kind of override", async () => {
  const store = await createTestStore();
  for (const usd of [1, 2, 3, 4, 5]) {
    const id = await addTicket(store);
    const meter = await openMeter(store, id);
    await backdate(store, await spend(meter, 2), '2025-01-01');
    await spend(meter, usd);
    await changeTicket(store, id, { status: 'merged' });
    const decided = { resolvedAt: new Date('2025-01-02'), resolution: { action: 'continue' } };
    await store.db.escalation.create({ data: { reason: 'design_streak', item: {}, ticketIds: [id], ...decided } });
  }
  expect((await likelyCostAfter(store, 1, 'design_streak')).range).toEqual({ lowUsd: 1.4, medianUsd: 3, highUsd: 4.6 });
  expect(await likelyCostAfter(store, 1, 'design_streak', 'continue')).toMatchObject({ samples: 5 });
  expect(await likelyCostAfter(store, 1, 'design_streak', 'accept')).toEqual({ samples: 0, range: null });
  expect(await likelyCostAfter(store, 1, 'budget')).toEqual({ samples: 0, range: null });
});
