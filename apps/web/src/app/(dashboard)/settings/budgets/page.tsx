'use client';

import { getBudgets } from '@capstan/api/contract/budgets';
import { useRead } from '@/api/client';
import { useCursor } from '@/api/pages';
import { BudgetForm } from '@/spend/budget-form';
import { PauseSwitch } from '@/spend/pause-switch';
import { Prices } from '@/spend/prices';
import { Link } from '@/ui/link';
import { Card, Page, Section } from '@/ui/page';
import { Pager } from '@/ui/pager';
import { Loaded } from '@/ui/states';

export default function BudgetsPage() {
  const { cursor, pager } = useCursor();
  const budgets = useRead(['spend'], getBudgets, { query: { cursor } }, { keep: true });
  return (
    <Page
      title="Budgets and prices"
      width="narrow"
      actions={budgets.data?.paused === false && <PauseSwitch paused={false} />}
    >
      <Section
        title="Monthly budgets"
        description={
          <>
            A call is sent only if its worst case fits the installation's budget, its repository's and{' '}
            <Link href="/settings/defaults" className="link">
              its ticket's
            </Link>
            . When a monthly one runs out, tickets wait until it is raised or the month turns.
          </>
        }
      >
        <Loaded query={budgets}>
          {({ items, next }) => (
            <div>
              <Card className="divide-y">
                {items.map((budget) => (
                  <BudgetForm key={budget.repositoryId} budget={budget} />
                ))}
              </Card>
              <Pager {...pager(next)} />
            </div>
          )}
        </Loaded>
      </Section>
      <Prices />
    </Page>
  );
}
