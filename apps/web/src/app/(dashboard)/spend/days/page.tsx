'use client';

import { plural } from '@capstan/core/plural';
import { getDaysSpend, type DaysSpend } from '@capstan/api/contract/spend';
import { useRead } from '@/api/client';
import { useCursor } from '@/api/pages';
import { usd } from '@capstan/core/money/display';
import { useUrlState } from '@/hooks/use-url-state';
import { DaysChart } from '@/spend/charts';
import { dayName, spendHref } from '@/spend/period';
import { SERIES } from '@/spend/series';
import { TicketsTable } from '@/spend/tickets-table';
import { ScriptedBadge } from '@/ui/badge';
import { Button } from '@/ui/button';
import { Input } from '@/ui/field';
import { Form } from '@/ui/form';
import { Page, Section } from '@/ui/page';
import { Pager } from '@/ui/pager';
import { Stat, Stats } from '@/ui/stat';
import { Empty, Loaded } from '@/ui/states';

export default function SpendOfDaysPage() {
  const [url, update] = useUrlState({ from: '', to: '', demo: '', page: '' });
  const { cursor } = useCursor();
  const demo = url.demo === 'true';
  const query = { from: url.from || undefined, to: url.to || undefined, demo, cursor };
  const spend = useRead(['spend'], getDaysSpend, { query });
  const { from, to } = spend.data ?? url;

  const span = (
    <Form
      key={`${from} ${to}`}
      className="flex-row! flex-wrap items-center gap-2!"
      onSubmit={({ text }) => update({ from: text('from'), to: text('to'), page: '' }, 'push')}
    >
      <Input name="from" type="date" aria-label="First day" required defaultValue={from} />
      <span className="text-muted">to</span>
      <Input name="to" type="date" aria-label="Last day" required defaultValue={to} />
      <Button type="submit">Show</Button>
    </Form>
  );
  return (
    <Page
      title={from && to ? `${dayName(from)} to ${dayName(to)}` : 'Last week'}
      parent={{ title: 'Spend', href: spendHref({ month: '', demo }) }}
      actions={demo && <ScriptedBadge />}
      toolbar={span}
    >
      <Loaded query={spend}>{(data) => <Days spend={data} demo={demo} />}</Loaded>
    </Page>
  );
}

function Days({ spend, demo }: { spend: DaysSpend; demo: boolean }) {
  const { pager } = useCursor();
  if (spend.totalUsd === 0) return <Empty title="Nothing was spent in these days" />;
  return (
    <>
      <Stats>
        <Stat label="Spent" value={usd(spend.totalUsd)} />
        {SERIES.map(({ key, name }) => (
          <Stat key={key} label={name} value={usd(spend[key])} />
        ))}
      </Stats>
      <Section title="By day" description={`Days are in ${spend.timeZone}.`}>
        <DaysChart days={spend.days} demo={demo} />
      </Section>
      <Section title={plural(spend.count, 'ticket')} description="Dearest first.">
        <TicketsTable tickets={spend.items} share="In these days" />
        <Pager {...pager(spend.next)} />
      </Section>
    </>
  );
}
