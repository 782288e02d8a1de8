import { expect, test, vi } from 'vitest';
import { LeaseLostError } from '../steps/leases.ts';
import type { Store } from '../store.ts';
import {
  addExperimentBudget,
  addRepository,
  addTicket,
  balanceOf,
  held,
  NEVER,
  openMeter,
  REQUEST,
  spend,
  usage,
} from '../testing/ledger.ts';
import { createTestStore } from '../testing/store.ts';
import { monthlyBudgets, setInstallationBudget, setRepositoryBudget, setSpendingPaused } from './budgets.ts';
import { readCalendar } from './calendar.ts';
import { overridePrice } from './prices.ts';

const waiters = (store: Store, count: number) =>
  vi.waitFor(async () => expect(await store.db.holdWaiter.count()).toBe(count), { timeout: 20_000 });

const newMeter = async (store: Store, ticket = {}) => openMeter(store, await addTicket(store, ticket));
const thisMonth = async (store: Store) => monthlyBudgets(store, (await readCalendar(store)).month);

test('a hold reserves the worst case in every budget, and the settlement leaves the cost', async () => {
  const store = await createTestStore();
  const ticket = await addTicket(store);
  const meter = await openMeter(store, ticket);

  const hold = await held(meter);
  expect(hold).toMatchObject({ maxTokens: 32_000, limitedBy: null });
  expect(await balanceOf(store, ticket)).toEqual({ spentUsd: 0, heldUsd: 0.345 });
  expect(await thisMonth(store)).toMatchObject([{ heldUsd: 0.345 }, { heldUsd: 0.345 }]);

  await meter.settle(hold, { kind: 'measured', usage: usage({ input: 1000, cacheRead: 5000, output: 300 }) });
  const settled = { spentUsd: 0.0055, heldUsd: 0 };
  expect(await balanceOf(store, ticket)).toEqual(settled);
  expect(await thisMonth(store)).toMatchObject([settled, settled]);
});

test('the reply is shortened to fit beside what is spent, and refused when too little is left', async () => {
  const store = await createTestStore();
  const meter = await newMeter(store, { budget: 0.5 });
  await spend(meter, 0.3);

  const budget = { scope: 'ticket', limitUsd: 0.5 };
  const hold = await held(meter);
  expect(hold).toEqual({ callId: '2', maxTokens: 17_500, limitedBy: budget });
  await meter.settle(hold, { kind: 'measured', usage: usage({ output: 15_000 }) });
  expect(await meter.hold(REQUEST, NEVER)).toEqual({ kind: 'spent', budget });
});

test('a refusal names the monthly budget that is spent', async () => {
  const store = await createTestStore();
  const { month } = await readCalendar(store);
  const meter = await newMeter(store);
  await setInstallationBudget(store, 0.05, 'admin');
  expect(await meter.hold(REQUEST, NEVER)).toEqual({
    kind: 'spent',
    budget: { scope: 'installation', limitUsd: 0.05, month },
  });
  await setRepositoryBudget(store, 1, 0.01, 'admin');
  expect(await meter.hold(REQUEST, NEVER)).toEqual({
    kind: 'spent',
    budget: { scope: 'repository', limitUsd: 0.01, month, repositoryId: '1' },
  });
});

test('a call waits for another hold instead of being shortened or refused', async () => {
  const store = await createTestStore();
  const ticket = await addTicket(store, { budget: 0.5 });
  const [first, second] = [await openMeter(store, ticket), await openMeter(store, ticket)];
  const inFlight = await held(first);

  const waiting = held(second);
  await waiters(store, 1);
  await first.settle(inFlight, { kind: 'free' });
  expect(await waiting).toMatchObject({ maxTokens: 32_000, limitedBy: null });
  await waiters(store, 0);
});

test('a shortened call that waits gets its whole length back when the budget is raised', async () => {
  const store = await createTestStore();
  await setInstallationBudget(store, 0.2, 'admin');
  await held(await newMeter(store));
  const waiting = held(await newMeter(store));
  await waiters(store, 1);
  await setInstallationBudget(store, 5, 'admin');
  expect(await waiting).toMatchObject({ maxTokens: 32_000, limitedBy: null });
});

test('a small call that would fit does not pass a large one that came first', async () => {
  const store = await createTestStore();
  await setInstallationBudget(store, 1, 'admin');
  const first = await newMeter(store);
  const inFlight = await held(first);
  const largeMeter = await newMeter(store);
  const large = held(largeMeter, { ...REQUEST, inputTokens: 200_000 });
  await waiters(store, 1);
  const small = held(await newMeter(store));
  await waiters(store, 2);

  await first.settle(inFlight, { kind: 'free' });
  await largeMeter.settle(await large, { kind: 'free' });
  expect([(await large).callId, (await small).callId]).toEqual(['2', '3']);
});

test.each(['ticket', 'repository'])(
  "a call that waits on its own %s's budget is in no one else's way",
  async (scope) => {
    const store = await createTestStore();
    await setInstallationBudget(store, 0.8, 'admin');
    const ticket = await addTicket(store, { budget: scope === 'ticket' ? 0.4 : 10 });
    if (scope === 'repository') await setRepositoryBudget(store, 1, 0.4, 'admin');
    await held(await openMeter(store, ticket));
    const stop = new AbortController();
    const waiting = (await openMeter(store, ticket)).hold(REQUEST, stop.signal);
    await waiters(store, 1);

    await held(await newMeter(store, { repositoryId: await addRepository(store, 'other') }));

    stop.abort(new Error('cancelled'));
    await expect(waiting).rejects.toThrow('cancelled');
    expect(await store.db.holdWaiter.count()).toBe(0);
  },
);

test('a waiter whose worker died keeps its place only until its entry lapses', async () => {
  const store = await createTestStore();
  const dead = { budget: 'installation', amountUsd: 500, until: new Date(Date.now() + 3_600_000) };
  const { id } = await store.db.holdWaiter.create({ data: dead });
  const waiting = held(await newMeter(store));
  await waiters(store, 2);
  await store.db.holdWaiter.update({ where: { id }, data: { until: new Date(0) } });
  expect(await waiting).toMatchObject({ maxTokens: 32_000 });
});

test('no hold is taken while spending is paused', async () => {
  const store = await createTestStore();
  const meter = await newMeter(store);
  await setSpendingPaused(store, true);
  const waiting = held(meter);
  await expect(meter.hold(REQUEST, AbortSignal.timeout(200))).rejects.toThrow('timeout');
  expect(await store.db.call.count()).toBe(0);
  await setSpendingPaused(store, false);
  expect(await waiting).toMatchObject({ callId: '1' });
});

test.each([{ leaseUntil: new Date(0) }, { lease: 2 }, { status: 'cancelled' }])(
  'a step with %o takes no hold',
  async (data) => {
    const store = await createTestStore();
    const meter = await newMeter(store);
    await store.db.step.update({ where: { id: meter.stepId }, data });
    await expect(meter.hold(REQUEST, NEVER)).rejects.toThrow(LeaseLostError);
    expect(await store.db.call.count()).toBe(0);
  },
);

test('a model with no price is refused, and one priced at zero runs even on a spent budget', async () => {
  const store = await createTestStore();
  const meter = await newMeter(store, { budget: 0.4 });
  await spend(meter, 0.45);
  const local = { ...REQUEST, model: 'openai/on-my-laptop' };
  expect(await meter.hold(local, NEVER)).toEqual({ kind: 'unpriced', model: local.model });

  const rates = { input: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0, output: 0 };
  await overridePrice(store, local.model, { rates, tiers: [] });
  expect(await held(meter, local)).toMatchObject({ maxTokens: 32_000, limitedBy: null });
});

test("lab dollars count against the installation's month, and demo dollars against no month", async () => {
  const store = await createTestStore();
  await addExperimentBudget(store, 1, 0.35);
  await addExperimentBudget(store, 2, 1, true);
  const lab = await openMeter(store, { experimentId: 1 });
  await spend(lab, 0.3);
  expect(await lab.hold(REQUEST, NEVER)).toEqual({ kind: 'spent', budget: { scope: 'experiment', limitUsd: 0.35 } });

  await setInstallationBudget(store, 0.3, 'admin');
  await spend(await openMeter(store, { experimentId: 2 }), 0.1);
  await spend(await newMeter(store, { repositoryId: await addRepository(store, 'sample', true) }), 0.1);
  expect(await thisMonth(store)).toMatchObject([{ spentUsd: 0.3, heldUsd: 0 }]);
});

test('twenty tickets that race for one dollar use nearly all of it and no more', async () => {
  const store = await createTestStore();
  await setInstallationBudget(store, 1, 'admin');
  const repositories = [await addRepository(store, 'a'), await addRepository(store, 'b')];
  let [billed, atRisk, mostAtRisk] = [0, 0, 0];

  await Promise.all(
    Array.from({ length: 20 }, async (_, i) => {
      const meter = await newMeter(store, { repositoryId: repositories[i % 2] });
      for (let result; (result = await meter.hold(REQUEST, NEVER)).kind === 'held';) {
        const worst = 25_000 + result.hold.maxTokens * 10;
        mostAtRisk = Math.max(mostAtRisk, billed + (atRisk += worst));
        await store.db.$executeRaw`SELECT pg_sleep(0.005)`;
        atRisk -= worst;
        billed += 30_000;
        await meter.settle(result.hold, { kind: 'measured', usage: usage({ output: 3000 }) });
      }
    }),
  );
  expect(mostAtRisk).toBe(1_000_000);
  expect(billed).toBe(960_000);
  expect((await thisMonth(store))[0]).toMatchObject({ spentUsd: 0.96, heldUsd: 0 });
});
