'use client';

import { getSpend, type Spend } from '@capstan/api/contract/spend';
import { Wallet } from 'lucide-react';
import { useRead } from '@/api/client';
import { useUrlState } from '@/hooks/use-url-state';
import { Breakdowns } from '@/spend/breakdowns';
import { MonthCharts, YearChart } from '@/spend/charts';
import { Dearest } from '@/spend/dearest';
import { Headline } from '@/spend/headline';
import { MonthBar } from '@/spend/month-bar';
import { Notices } from '@/spend/notices';
import { PauseSwitch } from '@/spend/pause-switch';
import { monthName } from '@/spend/period';
import { Waste } from '@/spend/waste';
import { ButtonLink } from '@/ui/button';
import { Page } from '@/ui/page';
import { Empty, Loaded } from '@/ui/states';

export default function SpendPage() {
  const [url, update] = useUrlState({ month: '', demo: '' });
  const query = { month: url.month || undefined, demo: url.demo === 'true' };
  const spend = useRead(['spend'], getSpend, { query }, { keep: true });
  return (
    <Page
      title="Spend"
      actions={
        <>
          {spend.data?.paused === false && <PauseSwitch paused={false} />}
          <ButtonLink href="/settings/budgets">Budgets</ButtonLink>
        </>
      }
      toolbar={spend.data && <MonthBar spend={spend.data} onMonth={(month) => update({ month }, 'push')} />}
    >
      <Loaded query={spend}>{(data) => <Month spend={data} />}</Loaded>
    </Page>
  );
}

function Month({ spend }: { spend: Spend }) {
  return (
    <>
      <Notices spend={spend} />
      <Headline spend={spend} />
      {spend.totalUsd > 0 ? (
        <MonthCharts spend={spend} />
      ) : (
        <Empty icon={Wallet} title={`Nothing spent in ${monthName(spend.month)}`}>
          A call counts here as soon as its reply ends.
        </Empty>
      )}
      {spend.tickets.count > 0 && (
        <>
          <Waste spend={spend} />
          <Dearest month={spend.month} demo={spend.demo} />
          <Breakdowns spend={spend} />
        </>
      )}
      {spend.months.some(({ month, totalUsd }) => month !== spend.month && totalUsd > 0) && <YearChart spend={spend} />}
    </>
  );
}
