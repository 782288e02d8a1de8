import { parseUsd, usdText } from '@capstan/core/money/usd';
import { setInstallationBudget } from '@capstan/store/ledger/budgets';
import { readCalendar } from '@capstan/store/ledger/calendar';
import { callsSheet } from '@capstan/store/spend/export';
import { spendReport } from '@capstan/store/spend/report';
import { expect, test } from 'vitest';
import { makeRepository, startRig } from './testing/rig.ts';
import { SHOP, shopScript } from './testing/shop.ts';

test('tickets on two workers use up a monthly budget without passing it, and finish once it is raised', async () => {
  const script = shopScript();
  const rig = await startRig({
    workers: 2,
    reply: async (call) => ({ ...(await script(call)), outputTokens: 16_000 }),
  });
  await rig.store.db.installation.updateMany({ data: { runningLimit: 5, monthlyBudgetUsd: 0.75 } });
  const repository = makeRepository(SHOP);
  const ids: number[] = [];
  while (ids.length < 5)
    ids.push(await rig.add(repository, { settings: { checker: false, reviewers: ['correctness'] } }));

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

test('a cut stream, a killed worker and a retry leave one total on the ticket, in the report and in the export', async () => {
  const script = shopScript();
  const troubles = [
    async () => ({ cut: true }),
    async () => {
      rig.workers[0].child.kill('SIGKILL');
      await rig.workers[0].exited;
      await rig.store.db.step.updateMany({ where: { status: 'running' }, data: { leaseUntil: new Date(0) } });
      rig.startWorker();
    },
    async () => ({ status: 529 }),
  ];
  const rig = await startRig({
    reply: async (call) => ({ ...(await script(call)), ...(call.role === 'coder' && (await troubles.shift()?.())) }),
  });
  const ticket = await rig.run(makeRepository(SHOP), { settings: { checker: false, reviewers: ['correctness'] } });
  expect(ticket.status).toBe('pr_open');

  const calendar = await readCalendar(rig.store);
  const period = { ...calendar, book: 'tickets' } as const;
  const { columns, batches } = callsSheet(rig.store, period, ticket.id);
  const rows: any[] = [];
  for await (const batch of batches) rows.push(...batch);
  const column = (name: string) => rows.map((cells) => cells[columns.indexOf(name)]);
  expect(column('charge')).toEqual(['measured', 'estimated', 'estimated', 'free', 'measured', 'measured']);

  const exportedUsd = Number(usdText(column('cost_usd').reduce((sum, usd) => sum + parseUsd(usd), 0n)));
  const { months } = await spendReport(rig.store, period, calendar);
  expect(ticket.spentUsd.toNumber()).toBe(exportedUsd);
  expect(months.reduce((sum, { totalUsd }) => sum + totalUsd, 0)).toBeCloseTo(exportedUsd, 12);
  expect(exportedUsd).toBeGreaterThan(rig.model.spent());
});
