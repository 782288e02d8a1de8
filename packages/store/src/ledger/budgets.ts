import { WARNING_SHARE } from '@capstan/core/money/month';
import { signal } from '../signals.ts';
import type { Store } from '../store.ts';
import { applyCommand } from '../tickets/apply.ts';
import { readCalendar } from './calendar.ts';

interface MonthlyBudget {
  /** Null for the installation's. */
  repositoryId: number | null;
  name: string;
  /** Null for a repository that has no budget of its own. */
  limitUsd: number | null;
  spentUsd: number;
  heldUsd: number;
  nearlySpent: boolean;
}

/** The installation's budget and then each real repository's, with what stands against them in `month`. */
export function monthlyBudgets(store: Store, month: string): Promise<MonthlyBudget[]> {
  return store.db.$queryRaw`
    SELECT nullif(id, 0) AS "repositoryId", name, "monthlyBudgetUsd"::float8 AS "limitUsd",
      coalesce("spentUsd", 0)::float8 AS "spentUsd", coalesce("heldUsd", 0)::float8 AS "heldUsd",
      coalesce("spentUsd" >= "monthlyBudgetUsd" * ${WARNING_SHARE}::numeric, false) AS "nearlySpent"
    FROM (
      SELECT 0 AS id, 'Installation' AS name, "monthlyBudgetUsd" FROM installation
      UNION ALL SELECT id, name, "monthlyBudgetUsd" FROM repositories WHERE NOT demo
    ) budgets
    LEFT JOIN month_balances ON month = ${month} AND "repositoryId" = id
    ORDER BY id <> 0, name, id`;
}

export async function setInstallationBudget(store: Store, monthlyBudgetUsd: number, actor: string): Promise<void> {
  await store.db.installation.updateMany({ data: { monthlyBudgetUsd } });
  await announceBudget(store, actor);
}

/** Null leaves the repository under the installation's budget alone. False when there is no such real repository. */
export async function setRepositoryBudget(store: Store, id: number, monthlyBudgetUsd: number | null, actor: string) {
  const { count } = await store.db.repository.updateMany({ where: { id, demo: false }, data: { monthlyBudgetUsd } });
  await announceBudget(store, actor);
  return count > 0;
}

/** Calls in flight finish. Every other call waits for its hold until spending is resumed. */
export async function setSpendingPaused(store: Store, spendingPaused: boolean): Promise<void> {
  await store.db.installation.updateMany({ data: { spendingPaused } });
  await signal(store.db, ['budget'], ['settings']);
}

export async function isSpendingPaused(store: Store): Promise<boolean> {
  return (await store.db.installation.findFirstOrThrow({ select: { spendingPaused: true } })).spendingPaused;
}

async function announceBudget(store: Store, actor: string): Promise<void> {
  await signal(store.db, ['budget']);
  await renewMonthlyBudgets(store, actor);
}

/** Releases the tickets parked behind a monthly budget once the month has turned or the limit is higher or gone. */
export async function renewMonthlyBudgets(store: Store, actor = 'capstan'): Promise<void> {
  const { month } = await readCalendar(store);
  const parked = await store.db.$queryRaw<{ id: number }[]>`
    SELECT tickets.id
    FROM escalations CROSS JOIN installation
    CROSS JOIN LATERAL jsonb_to_record(item->'budget') AS spent(scope text, month text, "repositoryId" int, "limitUsd" numeric)
    JOIN tickets ON tickets."escalationId" = escalations.id
    LEFT JOIN repositories ON repositories.id = spent."repositoryId"
    WHERE "resolvedAt" IS NULL AND reason = 'budget' AND spent.month IS NOT NULL AND (
      spent.month <> ${month} OR spent."limitUsd" < CASE spent.scope
        WHEN 'installation' THEN installation."monthlyBudgetUsd"
        ELSE coalesce(repositories."monthlyBudgetUsd", 'Infinity')
      END)
    ORDER BY priority, tickets.id`;
  for (const { id } of parked) await applyCommand(store, id, { type: 'renew_budget' }, actor);
}
