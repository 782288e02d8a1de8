import { once } from 'node:events';
import { expect, test } from 'vitest';
import { addTicket, balanceOf, held, openMeter, REQUEST, usage } from '../testing/ledger.ts';
import { createTestStore } from '../testing/store.ts';
import { overridePrice } from './prices.ts';
import { chargeAbandonedHolds } from './settle.ts';

const TEN_CENTS = { kind: 'measured', usage: usage({ output: 10_000 }) } as const;

async function oneHold() {
  const store = await createTestStore();
  const ticket = await addTicket(store);
  const meter = await openMeter(store, ticket);
  return { store, ticket, meter, hold: await held(meter) };
}

test('a call is settled once, however often and in whatever way it is settled again', async () => {
  const { store, ticket, meter, hold } = await oneHold();
  await Promise.all([meter.settle(hold, TEN_CENTS), meter.settle(hold, TEN_CENTS)]);
  await meter.settle(hold, { kind: 'estimated' });
  await meter.settle(hold, { kind: 'free' });
  expect(await balanceOf(store, ticket)).toEqual({ spentUsd: 0.1, heldUsd: 0 });
});

test("a dead worker's hold is charged in full, and its late usage corrects that", async () => {
  const { store, ticket, meter, hold } = await oneHold();
  await held(await openMeter(store, ticket));
  await store.db.step.update({ where: { id: meter.stepId }, data: { lease: 2 } });

  await chargeAbandonedHolds(store);
  expect(await balanceOf(store, ticket)).toEqual({ spentUsd: 0.345, heldUsd: 0.345 });
  await meter.settle(hold, TEN_CENTS);
  expect(await balanceOf(store, ticket)).toEqual({ spentUsd: 0.1, heldUsd: 0.345 });
});

test('a call keeps the price of its hold', async () => {
  const { store, ticket, meter, hold } = await oneHold();
  const rates = { input: 1, cacheRead: 1, cacheWrite5m: 1, cacheWrite1h: 1, output: 1 };
  await overridePrice(store, REQUEST.model, { rates, tiers: [] });
  await meter.settle(hold, TEN_CENTS);
  await meter.settle(await held(meter), TEN_CENTS);
  expect(await balanceOf(store, ticket)).toEqual({ spentUsd: 0.11, heldUsd: 0 });
});

test('a settlement signals its ticket', async () => {
  const { store, ticket, meter, hold } = await oneHold();
  const signalled = once(store.signals, 'ticket');
  await meter.settle(hold, TEN_CENTS);
  expect(await signalled).toEqual([ticket]);
});
