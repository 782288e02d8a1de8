import type { SpentBudget } from '@capstan/core';
import { expect, test } from 'vitest';
import type { Store } from '../store.ts';
import { addRepository, addTicket, backdate, held, openMeter, spend } from '../testing/ledger.ts';
import { createTestStore } from '../testing/store.ts';
import { applyCommand } from '../tickets/apply.ts';
import { renewMonthlyBudgets, setInstallationBudget, setRepositoryBudget } from './budgets.ts';
import { readCalendar } from './calendar.ts';
import { warnOfBudgets } from './warnings.ts';

async function park(store: Store, budget: SpentBudget): Promise<void> {
  const id = await addTicket(store);
  await applyCommand(store, id, { type: 'start' }, 'capstan');
  await applyCommand(
    store,
    id,
    { type: 'fail_step', step: { kind: 'prepare' }, failure: { kind: 'budget', budget } },
    'capstan',
  );
}

const statuses = async (store: Store) =>
  (await store.db.ticket.findMany({ orderBy: { id: 'asc' } })).map(({ status }) => status);

test('tickets parked behind a monthly budget go on when that budget is raised or removed, and only then', async () => {
  const store = await createTestStore();
  const { month } = await readCalendar(store);
  await setRepositoryBudget(store, await addRepository(store), 20, 'admin');
  await park(store, { scope: 'installation', limitUsd: 500, month });
  await park(store, { scope: 'installation', limitUsd: 500, month });
  await park(store, { scope: 'repository', limitUsd: 20, month, repositoryId: '1' });
  await park(store, { scope: 'ticket', limitUsd: 10 });

  await renewMonthlyBudgets(store);
  await setInstallationBudget(store, 400, 'admin');
  expect(await statuses(store)).toEqual(['waiting', 'waiting', 'waiting', 'waiting']);
  expect(await store.db.escalation.count()).toBe(3);

  await setInstallationBudget(store, 500.01, 'admin');
  expect(await statuses(store)).toEqual(['queued', 'queued', 'waiting', 'waiting']);
  await setRepositoryBudget(store, 1, null, 'admin');
  expect(await statuses(store)).toEqual(['queued', 'queued', 'queued', 'waiting']);
  expect(await store.db.escalation.count({ where: { resolvedBy: 'admin' } })).toBe(2);
});

test("a new month releases parked tickets and starts with none of the last one's spend", async () => {
  const store = await createTestStore();
  await setInstallationBudget(store, 1, 'admin');
  const meter = await openMeter(store, await addTicket(store));
  await backdate(store, await spend(meter, 1), '2020-01-15');
  await park(store, { scope: 'installation', limitUsd: 1, month: '2020-01' });

  await renewMonthlyBudgets(store);
  expect(await statuses(store)).toEqual(['queued', 'queued']);
  expect(await held(meter)).toMatchObject({ limitedBy: null });
});

test('each budget warns once when four fifths of it are spent', async () => {
  const store = await createTestStore();
  await store.db.notificationChannel.create({
    data: { kind: 'webhook', name: 'Team', host: 'localhost', topics: ['budget_warning'] },
  });
  const meter = await openMeter(store, await addTicket(store));
  await setInstallationBudget(store, 2, 'admin');
  await setRepositoryBudget(store, 1, 3, 'admin');
  async function warningsAfter(usd: number) {
    await spend(meter, usd);
    await Promise.all([warnOfBudgets(store), warnOfBudgets(store)]);
    const deliveries = await store.db.delivery.findMany({ orderBy: { id: 'asc' } });
    return deliveries.map(({ message }: any) => message.data.limitUsd);
  }

  expect(await warningsAfter(1.59)).toEqual([]);
  expect(await warningsAfter(0.01)).toEqual([2]);
  expect(await warningsAfter(0.1)).toEqual([2]);
  await setInstallationBudget(store, 2.1, 'admin');
  expect(await warningsAfter(0)).toEqual([2]);
  await setInstallationBudget(store, 10, 'admin');
  expect(await warningsAfter(0.7)).toEqual([2, 3]);
  await setRepositoryBudget(store, 1, null, 'admin');
  expect(await warningsAfter(5.6)).toEqual([2, 3, 10]);
});
