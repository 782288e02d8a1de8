import * as ledger from '@capstan/store/ledger/budgets';
import { readCalendar } from '@capstan/store/ledger/calendar';
import { getBudgets, pauseSpending, setBudget, setRepositoryBudget } from '../contract/budgets.ts';
import { ApiError } from '../errors.ts';
import { DONE } from '../outcome.ts';
import { pageOfList } from '../page.ts';
import { route } from '../route.ts';

export const budgetRoutes = [
  route(getBudgets, async ({ store, query }) => {
    const { month } = await readCalendar(store);
    const [rows, paused] = await Promise.all([ledger.monthlyBudgets(store, month), ledger.isSpendingPaused(store)]);
    const budgets = rows.map((row) => ({ ...row, repositoryId: row.repositoryId?.toString() ?? null }));
    return { month, paused, ...pageOfList(budgets, query) };
  }),

  route(setBudget, async ({ store, body: { monthlyUsd }, person, audit }) => {
    await ledger.setInstallationBudget(store, monthlyUsd, person.name);
    audit(`$${monthlyUsd}`);
    return DONE;
  }),

  route(setRepositoryBudget, async ({ store, params: { id }, body: { monthlyUsd }, person, audit }) => {
    if (!(await ledger.setRepositoryBudget(store, id, monthlyUsd, person.name))) {
      throw new ApiError(404, `There is no repository ${id} that spends real money.`);
    }
    audit(monthlyUsd === null ? 'removed' : `$${monthlyUsd}`);
    return DONE;
  }),

  route(pauseSpending, async ({ store, body: { paused }, audit }) => {
    await ledger.setSpendingPaused(store, paused);
    audit(paused ? 'paused' : 'resumed');
    return DONE;
  }),
];
