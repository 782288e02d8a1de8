import { enqueueNotification } from '../notifications/outbox.ts';
import type { Store } from '../store.ts';
import { monthlyBudgets } from './budgets.ts';
import { readCalendar } from './calendar.ts';

/** Warns once in a month of each budget that is nearly spent. A raise that makes real room allows another warning. */
export async function warnOfBudgets(store: Store): Promise<void> {
  const { month } = await readCalendar(store);
  const [budgets, warnings] = await Promise.all([
    monthlyBudgets(store, month),
    store.db.budgetWarning.findMany({ where: { month } }),
  ]);
  for (const { repositoryId, limitUsd, spentUsd, nearlySpent } of budgets) {
    const warning = { month, repositoryId: repositoryId ?? 0 };
    const warned = warnings.some((sent) => sent.repositoryId === warning.repositoryId);
    if (warned && !nearlySpent) await store.db.budgetWarning.deleteMany({ where: warning });
    if (warned || !nearlySpent || limitUsd === null) continue;
    await store.db.$transaction(async (tx) => {
      const { count } = await tx.budgetWarning.createMany({ data: [warning], skipDuplicates: true });
      if (count > 0) await enqueueNotification(tx, { kind: 'budget_warning', month, repositoryId, spentUsd, limitUsd });
    });
  }
}
