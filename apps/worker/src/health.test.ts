import { healthOf } from '@capstan/core/health/report';
import { whatIf } from '@capstan/core/health/what-if';
import { blocker, review } from '@capstan/demo';
import { examineTickets } from '@capstan/store/health/examinations';
import { expect, test } from 'vitest';
import { makeRepository, startRig } from './testing/rig.ts';
import { SHOP, shopScript } from './testing/shop.ts';

test("health follows a real ticket's log and ledger as they grow", async () => {
  const rig = await startRig({
    reply: shopScript({ 'design-reviewer': ({ round }) => review(blocker(`Doubt ${round}.`)) }),
  });
  const sample = () => examineTickets(rig.store, { tickets: 10, demo: false });
  const waiting = await rig.run(makeRepository(SHOP), { settings: { lane: 'full' } });

  const health = healthOf(await sample());
  expect([health.churn.runs, health.caps[0].decisions]).toEqual([['1'], [{ action: 'undecided', count: 1 }]]);
  const thirdRoundUsd = rig.model.calls.reduce((sum, { round, usd }) => sum + (round === 3 ? usd : 0), 0);
  expect(whatIf(await sample(), 'designStreak', 2).savedUsd).toBeCloseTo(thirdRoundUsd, 9);

  await rig.resolve(waiting, 'cancel');
  expect(healthOf(await sample()).caps[0].decisions).toEqual([{ action: 'cancel', count: 1 }]);
  expect(await examineTickets(rig.store, { tickets: 10, demo: true })).toEqual([]);
});
