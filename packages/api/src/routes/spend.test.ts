import { addTicket, backdate, held, openMeter, spend, usage } from '@capstan/store/testing/ledger';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { getBudgets, pauseSpending, setBudget, setRepositoryBudget } from '../contract/budgets.ts';
import { listPrices, overridePrice, removePriceOverride } from '../contract/prices.ts';
import { exportSpend, getDaysSpend, getSpend, listTicketCalls } from '../contract/spend.ts';
import { createTestApi } from '../testing/api.ts';

const rowsOf = async (response: Response) =>
  Papa.parse<Record<string, string>>(await response.text(), { header: true, skipEmptyLines: true }).data;

test('the export keeps awkward titles whole and lets no cell run as a formula', async () => {
  const { store, as } = await createTestApi();
  const harmless = ['Say "naïve", 日本語', 'Two\nlines', 'a = b'];
  const formulas = ['=1+1', '+1+1', '-1+1', '@SUM(1)', '=1+1\nmore', '  =1+1', '\t1', '＝1+1'];
  for (const title of [...harmless, ...formulas]) {
    const meter = await openMeter(store, await addTicket(store, { title, requester: '=2', labels: ['@x'] }));
    await meter.settle(await held(meter), { kind: 'measured', usage: usage({ cacheWrite5m: 1 }) });
  }

  for (const rows of ['calls', 'tickets'] as const) {
    const response = await as('manager')(exportSpend, { query: { rows } });
    expect([...new Uint8Array(await response.clone().arrayBuffer()).slice(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
    const table = await rowsOf(response);
    expect(table.map(({ title }) => title)).toEqual([...harmless, ...formulas.map((title) => `'${title}`)]);
    expect(table[0]).toMatchObject({
      requester: "'=2",
      labels: "'@x",
      cost_usd: '0.0000025',
      cache_saved_usd: '-0.0000005',
    });
  }
});

test("the export's month and times are the installation's, and it loses no call between batches", async () => {
  const { store, as } = await createTestApi();
  await store.db.installation.updateMany({ data: { timeZone: 'America/New_York' } });
  const meter = await openMeter(store, await addTicket(store));
  await backdate(store, await spend(meter, 1), '2025-06-01T04:00Z');
  const { id: _, ...call } = await backdate(store, await spend(meter, 0.001), '2025-06-01T03:59Z');
  await store.db.call.createMany({ data: Array.from({ length: 2499 }, () => call) });

  const query = { month: '2025-05' };
  const table = await rowsOf(await as('manager')(exportSpend, { query }));
  expect(table.map((row) => Number(row.call))).toEqual(Array.from({ length: 2500 }, (_, i) => i + 2));
  expect(table[0]).toMatchObject({ time: '2025-05-31 23:59:00', cost_usd: '0.001' });
  expect(await as('manager')(getSpend, { query })).toMatchObject({ totalUsd: 2.5 });
  expect(await rowsOf(await as('manager')(exportSpend, { query: { ticketId: '1' } }))).toHaveLength(2501);
});

test('a week that lies in two months has one total, with each ticket once', async () => {
  const { store, as } = await createTestApi();
  const [first, second] = [
    await openMeter(store, await addTicket(store)),
    await openMeter(store, await addTicket(store)),
  ];
  await backdate(store, await spend(first, 1), '2025-06-29T23:59Z');
  await backdate(store, await spend(first, 0.1), '2025-06-30T00:00Z');
  await backdate(store, await spend(first, 0.2), '2025-07-06T23:59Z');
  await backdate(store, await spend(second, 0.4), '2025-07-01T12:00Z');
  await backdate(store, await spend(second, 1), '2025-07-07T00:00Z');

  const read = (query) => as('manager')(getDaysSpend, { query });
  expect(await read({ from: '2025-06-30' })).toMatchObject({
    to: '2025-07-06',
    totalUsd: 0.7,
    items: [
      { id: '2', usd: 0.4 },
      { id: '1', usd: 0.3, costUsd: 1.3 },
    ],
  });
  const lastWeek = await read({});
  expect([new Date(lastWeek.from).getUTCDay(), lastWeek.days.length]).toEqual([1, 7]);
  await expect(read({ from: '2025-06-30', to: '2025-06-29' })).rejects.toThrow('comes before');
  await expect(read({ from: '2025-06-30', to: '2025-07-31' })).rejects.toThrow('at most 31 days');
});

test('each call shows the price that it was made at', async () => {
  const { store, as } = await createTestApi();
  const meter = await openMeter(store, await addTicket(store));
  const model = 'claude-sonnet-5-6';
  await spend(meter, 0.1);
  const tiers = [{ aboveTokens: 100, rates: { input: 3, output: 30 } }];
  await as('admin')(overridePrice, { body: { model, rates: { input: 1, output: 20 }, tiers } });
  await meter.settle(await held(meter), { kind: 'measured', usage: usage({ cacheRead: 1000, output: 1000 }) });
  await as('admin')(removePriceOverride, { query: { model } });

  expect(await as('manager')(listPrices, { query: { model } })).toMatchObject({ items: [{ source: 'capstan' }] });
  expect(await as('manager')(listTicketCalls, { params: { id: '1' } })).toMatchObject({
    totalUsd: 0.133,
    items: [
      { costUsd: 0.1, price: { source: 'capstan', rates: { output: 10 } } },
      { costUsd: 0.033, price: { source: 'override', rates: { cacheRead: 3, output: 30 } } },
    ],
  });
});

test('a manager sets budgets and pauses spending, and only an admin sets prices', async () => {
  const { store, as } = await createTestApi();
  await spend(await openMeter(store, await addTicket(store)), 4);
  await as('manager')(setBudget, { body: { monthlyUsd: 100 } });
  await as('manager')(setRepositoryBudget, { params: { id: '1' }, body: { monthlyUsd: 5 } });
  await as('manager')(pauseSpending, { body: { paused: true } });
  expect(await as('lead')(getBudgets, { query: { limit: 1 } })).toMatchObject({
    paused: true,
    items: [{ repositoryId: null, limitUsd: 100, spentUsd: 4, nearlySpent: false }],
    next: '1',
  });
  expect(await as('lead')(getBudgets, { query: { cursor: '1' } })).toMatchObject({
    items: [{ repositoryId: '1', name: 'shop', limitUsd: 5, nearlySpent: true }],
    next: null,
  });

  await expect(as('lead')(setBudget, { body: { monthlyUsd: 900 } })).rejects.toMatchObject({ status: 403 });
  const free = { model: 'claude-sonnet-5-6', rates: { input: 0, output: 0 } };
  await expect(as('manager')(overridePrice, { body: free })).rejects.toMatchObject({ status: 403 });
});

test('a month, a ticket or a repository that cannot be is named in the refusal', async () => {
  const api = (await createTestApi()).as('admin');
  await expect(api(getSpend, { query: { month: '2027-13' } })).rejects.toThrow('a month such as 2027-01');
  await expect(api(exportSpend, { query: { ticketId: '9' } })).rejects.toThrow('no ticket 9');
  await expect(api(setRepositoryBudget, { params: { id: '9' }, body: { monthlyUsd: 1 } })).rejects.toThrow(
    'no repository 9',
  );
  await expect(api(removePriceOverride, { query: { model: 'other' } })).rejects.toThrow('not overridden');
});
