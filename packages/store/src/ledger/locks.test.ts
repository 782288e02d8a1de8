import { expect, test, vi } from 'vitest';
import { addRepository, addTicket, backdate, held, openMeter, spend } from '../testing/ledger.ts';
import { createTestStore } from '../testing/store.ts';
import { lockTicket } from '../tickets/apply.ts';

test("a worker frozen with one ticket locked does not stop another ticket's calls", async () => {
  const store = await createTestStore();
  const frozen = await addTicket(store);
  const [sameTicket, other] = [await openMeter(store, frozen), await openMeter(store, await addTicket(store))];
  const inFlight = await held(sameTicket);

  const { blocked } = await store.db.$transaction(async (tx) => {
    await tx.$executeRaw`SET LOCAL idle_in_transaction_session_timeout = 0`;
    await lockTicket(tx, frozen);
    const waiting = Promise.all([held(sameTicket), sameTicket.settle(inFlight, { kind: 'estimated' })]);
    const lockWaits = () => store.db.$executeRaw`
      SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;
    await vi.waitUntil(async () => (await lockWaits()) === 2, { timeout: 60_000 });
    expect(await spend(other, 0.1)).toBe(2);
    return { blocked: waiting };
  });
  expect(await blocked).toMatchObject([{ callId: '3' }, undefined]);
});

test('balances and roll-ups equal the calls after many at once, while the time zone keeps changing', async () => {
  const store = await createTestStore();
  const repositories = [await addRepository(store, 'a'), await addRepository(store, 'b')];
  const calling = Array.from({ length: 6 }, async (_, i) => {
    const meter = await openMeter(store, await addTicket(store, { repositoryId: repositories[i % 2] }));
    for (let hour = 10; hour < 20; hour++) await backdate(store, await spend(meter, 0.01), `2025-05-31T${hour}:00Z`);
  });
  for (const timeZone of ['Pacific/Auckland', 'UTC', 'America/Lima', 'Asia/Dubai', 'Pacific/Fiji', 'Asia/Tokyo']) {
    await store.db.installation.updateMany({ data: { timeZone } });
  }
  await Promise.all(calling);

  const sums = await store.db.$queryRaw`
    SELECT month, array_agg(usd::float8) AS usd FROM (
      SELECT month, sum("measuredUsd") AS usd FROM spend_totals GROUP BY month, dimension
      UNION ALL SELECT month, sum("measuredUsd") FROM step_spend GROUP BY month
      UNION ALL SELECT month, sum("spentUsd" + "heldUsd") FROM month_balances GROUP BY month, "repositoryId" = 0
    ) sums WHERE usd <> 0 GROUP BY month ORDER BY month`;
  expect(sums).toEqual(['2025-05', '2025-06'].map((month) => ({ month, usd: Array(10).fill(0.3) })));
});
