import { BREAKDOWNS, type Slice } from '@capstan/core/money/slices';
import { expect, test } from 'vitest';
import { monthlyBudgets } from '../ledger/budgets.ts';
import { readCalendar } from '../ledger/calendar.ts';
import type { Store } from '../store.ts';
import {
  addExperimentBudget,
  addRepository,
  addTicket,
  backdate,
  changeTicket,
  held,
  openMeter,
  spend,
  usage,
} from '../testing/ledger.ts';
import { createTestStore } from '../testing/store.ts';
import type { Period } from './period.ts';
import { spendReport } from './report.ts';
import { ticketsBehind } from './tickets.ts';

const MAY: Period = { month: '2025-05', timeZone: 'UTC', book: 'tickets' };
const IN_MAY = new Date('2025-05-20T12:00Z');

const reportOn = async (store: Store, period = MAY) => spendReport(store, period, await readCalendar(store));
const inZone = (store: Store, timeZone: string) => store.db.installation.updateMany({ data: { timeZone } });

async function busyMay(): Promise<Store> {
  const store = await createTestStore();
  await inZone(store, 'UTC');

  const merged = await addTicket(store, { requester: 'ada', labels: ['bug', 'api'] });
  await spend(await openMeter(store, merged, { role: 'planner', phase: 'plan' }), 0.1);
  const later = await openMeter(store, merged, { round: 2 });
  await later.settle(await held(later), { kind: 'measured', usage: usage({ cacheRead: 1_000_000, output: 10_000 }) });
  await later.settle(await held(later), { kind: 'estimated' });
  await later.settle(await held(later), { kind: 'free' });
  const invalid = await openMeter(store, merged);
  await spend(invalid, 0.4);
  await changeTicket(store, merged, { status: 'merged', endedAt: IN_MAY, hasCode: true });

  const cancelled = await addTicket(store, { requester: 'ada', labels: ['bug'] });
  const givenUp = await openMeter(store, cancelled);
  await spend(givenUp, 1);
  await givenUp.settle(await held(givenUp), { kind: 'estimated' });
  await changeTicket(store, cancelled, { status: 'cancelled', endedAt: IN_MAY });

  const stuck = await addTicket(store, { repositoryId: await addRepository(store, 'blog') });
  const designer = await openMeter(store, stuck, { role: 'designer', phase: 'design' });
  await spend(designer, 3);
  await held(designer);

  await addExperimentBudget(store, 1, 5);
  await spend(await openMeter(store, { experimentId: 1 }), 2);
  await spend(
    await openMeter(store, await addTicket(store, { repositoryId: await addRepository(store, 'sample', true) })),
    7,
  );

  const failed = { status: 'failed', failure: 'invalid_output', endedAt: IN_MAY };
  await store.db.step.updateMany({ where: { id: { in: [invalid.stepId, givenUp.stepId] } }, data: failed });
  await store.db.call.updateMany({ data: { at: IN_MAY } });
  return store;
}

test("a month's figures match those worked out from its calls", async () => {
  const report = await reportOn(await busyMay());
  expect(report).toMatchObject({
    totalUsd: 7.39,
    measuredUsd: 4.7,
    estimatedUsd: 0.69,
    labUsd: 2,
    demoUsd: 7,
    calls: 7,
    cacheSavedUsd: 1.9,
    tickets: { count: 3, finished: 2, medianUsd: expect.closeTo(1.195), p90Usd: expect.closeTo(1.315) },
    merged: { count: 1, usdEach: 5.39 },
    waste: { totalUsd: 2.09, abandonedUsd: 1.345, invalidOutputUsd: 0.4, interruptedUsd: 0.345 },
    laterRoundsUsd: 0.545,
    withoutCode: { count: 1, usd: 3 },
    forecastUsd: null,
  });
  expect(report.days.filter(({ totalUsd }) => totalUsd > 0)).toMatchObject([{ day: '2025-05-20', totalUsd: 7.39 }]);
  const named = Object.entries(report.by).map(
    ([by, parts]) => `${by}: ${parts.map(({ name, usd }) => `${name} ${usd}`).join(', ')}`,
  );
  expect(named).toEqual([
    'repository: blog 3, shop 2.39',
    'requester: tester 3, ada 2.39',
    'label: No label 3, bug 2.39, api 1.045',
    'phase: design 3, code 2.29, plan 0.1',
    'role: designer 3, coder 2.29, planner 0.1',
    'model: claude-sonnet-5-6 5.39',
    'round: 1 4.845, 2 0.545',
  ]);
});

test('every figure opens onto tickets that add up to it', async () => {
  const store = await busyMay();
  const report = await reportOn(store);
  const behind = (slice: Slice['slice'], key = '') => ticketsBehind(store, MAY, { slice, key }, { limit: 2 });
  const figures: [Slice['slice'], number, string?][] = [
    ['measured', report.measuredUsd],
    ['estimated', report.estimatedUsd],
    ['cache_saved', report.cacheSavedUsd],
    ['abandoned', report.waste.abandonedUsd],
    ['invalid_output', report.waste.invalidOutputUsd],
    ['interrupted', report.waste.interruptedUsd],
    ['later_rounds', report.laterRoundsUsd],
    ['without_code', report.withoutCode.usd],
    ['finished', 2.39],
    ['merged', 1.045],
    ['day', 5.39, '2025-05-20'],
    ...BREAKDOWNS.flatMap((by) => report.by[by].map(({ usd, key }): [typeof by, number, string] => [by, usd, key])),
  ];
  for (const [slice, totalUsd, key] of figures) expect(await behind(slice, key), slice).toMatchObject({ totalUsd });

  expect(await behind('all')).toMatchObject({
    count: 3,
    next: '2',
    items: [
      { id: '3', status: 'queued', repository: 'blog', usd: 3, withoutCode: true },
      { id: '2', status: 'cancelled', usd: 1.345, withoutCode: false },
    ],
  });
  expect(await ticketsBehind(store, MAY, { slice: 'all', key: '' }, { cursor: 2, limit: 2 })).toMatchObject({
    items: [{ id: '1' }],
    next: null,
  });
});

test("the demo's dollars have a report of their own", async () => {
  const report = await reportOn(await busyMay(), { ...MAY, book: 'demo' });
  expect(report).toMatchObject({ demo: true, totalUsd: 7, labUsd: 0, merged: { count: 0 }, waste: { totalUsd: 0 } });
});

test('a closed ticket is waste only if it had a pull request', async () => {
  const store = await createTestStore();
  for (const [usd, pullRequest] of [
    [1, null],
    [2, { commit: 'abc' }],
  ] as const) {
    const id = await addTicket(store);
    await backdate(store, await spend(await openMeter(store, id), usd), IN_MAY.toISOString());
    await changeTicket(store, id, { status: 'closed', state: { pullRequest } });
  }
  expect((await reportOn(store)).waste.abandonedUsd).toBe(2);
});

test('a month with no calls has zeros and no averages', async () => {
  const store = await createTestStore();
  const { month, timeZone } = await readCalendar(store);
  expect(await reportOn(store, { month, timeZone, book: 'tickets' })).toMatchObject({
    totalUsd: 0,
    budgetUsd: 500,
    forecastUsd: null,
    tickets: { count: 0, medianUsd: null, p90Usd: null },
    merged: { count: 0, usdEach: null },
  });
});

test('a change of time zone moves calls, and a hold in flight, to the day and month that they now fall in', async () => {
  const store = await createTestStore();
  await inZone(store, 'UTC');
  const meter = await openMeter(store, await addTicket(store));
  await backdate(store, await spend(meter, 1), '2025-05-31T18:14:59Z');
  await backdate(store, await spend(meter, 2), '2025-05-31T18:15:00Z');
  const inFlight = await held(meter);
  await backdate(store, Number(inFlight.callId), '2025-05-31T20:00Z');

  await inZone(store, 'Asia/Kathmandu');
  expect((await monthlyBudgets(store, '2025-06'))[0]).toMatchObject({ spentUsd: 2, heldUsd: 0.345 });
  await meter.settle(inFlight, { kind: 'estimated' });

  const june = { ...MAY, month: '2025-06' };
  expect((await reportOn(store)).totalUsd).toBe(1);
  expect((await reportOn(store, june)).days[0]).toMatchObject({ day: '2025-06-01', totalUsd: 2.345 });
  expect(await ticketsBehind(store, june, { slice: 'day', key: '2025-06-01' }, { limit: 1 })).toMatchObject({
    totalUsd: 2.345,
  });
  expect((await monthlyBudgets(store, '2025-05'))[0]).toMatchObject({ spentUsd: 1, heldUsd: 0 });
  expect((await monthlyBudgets(store, '2025-06'))[0]).toMatchObject({ spentUsd: 2.345, heldUsd: 0 });
});
