import type { Store } from '@capstan/store';
import * as ledger from '@capstan/store/ledger/budgets';
import { readCalendar } from '@capstan/store/ledger/calendar';
import { getBudgets, pauseSpending, setBudget, setRepositoryBudget, type Budgets } from '../contract/budgets.ts';
import { ApiError } from '../errors.ts';
import { route } from '../route.ts';

async function readBudgets(store: Store): Promise<Budgets> {
  const { month } = await readCalendar(store);
  const [budgets, paused] = await Promise.all([ledger.monthlyBudgets(store, month), ledger.isSpendingPaused(store)]);
  return {
    month,
    totalUsd: budgets[0]?.spentUsd ?? 0,
    paused,
    budgets: budgets.map((budget) => ({ ...budget, repositoryId: budget.repositoryId?.toString() ?? null })),
  };
}

export const budgetRoutes = [
  route(getBudgets, ({ store }) => readBudgets(store)),

  route(setBudget, async ({ store, body: { monthlyUsd }, person, audit }) => {
    await ledger.setInstallationBudget(store, monthlyUsd, person.name);
    audit(`$${monthlyUsd}`);
    return readBudgets(store);
  }),

  route(setRepositoryBudget, async ({ store, params: { id }, body: { monthlyUsd }, person, audit }) => {
    if (!(await ledger.setRepositoryBudget(store, id, monthlyUsd, person.name))) {
      throw new ApiError(404, `There is no repository ${id} that spends real money.`);
    }
    audit(monthlyUsd === null ? 'removed' : `$${monthlyUsd}`);
    return readBudgets(store);
  }),

  route(pauseSpending, async ({ store, body: { paused }, audit }) => {
    await ledger.setSpendingPaused(store, paused);
    audit(paused ? 'paused' : 'resumed');
    return readBudgets(store);
  }),
];
