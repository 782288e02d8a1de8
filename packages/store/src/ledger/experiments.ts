import type { Store } from '../store.ts';

/** Opens an experiment's budget, or gives an open one a new total. `demo` marks a run on the scripted model. */
export async function openExperimentBudget(
  store: Store,
  experimentId: number,
  { budgetUsd, demo }: { budgetUsd: number; demo: boolean },
): Promise<void> {
  await store.db.experimentBudget.upsert({
    where: { experimentId },
    create: { experimentId, budgetUsd, demo },
    update: { budgetUsd },
  });
}

export async function experimentBalance(store: Store, experimentId: number) {
  const { budgetUsd, spentUsd, heldUsd } = await store.db.experimentBudget.findUniqueOrThrow({
    where: { experimentId },
  });
  return { budgetUsd: budgetUsd.toNumber(), spentUsd: spentUsd.toNumber(), heldUsd: heldUsd.toNumber() };
}
