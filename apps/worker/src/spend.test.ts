import { setInstallationBudget } from '@capstan/store/ledger/budgets';
import { expect, test } from 'vitest';
import { makeRepository, startRig } from './testing/rig.ts';
import { SHOP, shopScript } from './testing/shop.ts';

test('tickets on two workers use up a monthly budget without passing it, and finish once it is raised', async () => {
  const script = shopScript();
  const rig = await startRig({ workers: 2, reply: async (call) => ({ ...(await script(call)), outputTokens: 16_000 }) });
  await rig.store.db.installation.updateMany({ data: { runningLimit: 5, monthlyBudgetUsd: 0.75 } });
  const repository = makeRepository(SHOP);
  const ids: number[] = [];
  while (ids.length < 5) ids.push(await rig.add(repository, { settings: { checker: false, reviewers: ['correctness'] } }));

  const parked = await Promise.all(ids.map(rig.settled));
  expect(parked.map(({ escalationId }) => escalationId)).toEqual([1, 1, 1, 1, 1]);
  expect(parked[0].state.escalation).toMatchObject({ reason: 'budget', budget: { scope: 'installation' } });
  expect(rig.model.spent()).toBeGreaterThan(0.6);
  expect(rig.model.spent()).toBeLessThanOrEqual(0.75);

  await setInstallationBudget(rig.store, 100, 'manager');
  const finished = await Promise.all(ids.map(rig.settled));
  expect(finished.map(({ status }) => status)).toEqual(ids.map(() => 'pr_open'));
  expect(await rig.store.db.escalation.count()).toBe(1);
  expect(finished.reduce((sum, { spentUsd }) => sum + spentUsd.toNumber(), 0)).toBeCloseTo(rig.model.spent(), 9);
});
