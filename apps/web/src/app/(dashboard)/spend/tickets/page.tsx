'use client';

import { plural } from '@capstan/core/plural';
import { listSpendTickets, type TicketShare } from '@capstan/api/contract/spend';
import { SLICES, type Slice } from '@capstan/core/money/slices';
import { useRead } from '@/api/client';
import { useCursor } from '@/api/pages';
import { usd } from '@capstan/core/money/display';
import { label } from '@/format/words';
import { useUrlState } from '@/hooks/use-url-state';
import { dayName, monthName, spendHref } from '@/spend/period';
import { SLICE_NAMES } from '@/spend/slice-names';
import { TicketsTable } from '@/spend/tickets-table';
import { ScriptedBadge } from '@/ui/badge';
import { Page, Section } from '@/ui/page';
import { Pager } from '@/ui/pager';
import { Empty, Loaded } from '@/ui/states';

function titleOf({ slice, key }: Slice, example: TicketShare | undefined): string {
  if (slice === 'day') return dayName(key);
  if (slice === 'label' && key === '') return 'No label';
  const names: Partial<Record<Slice['slice'], string>> = {
    repository: example?.repository ?? '',
    phase: label(key),
    role: label(key),
  };
  return [SLICE_NAMES[slice], names[slice] ?? key].filter(Boolean).join(': ');
}

export default function SpendTicketsPage() {
  const [{ month, key, ...url }] = useUrlState({ month: '', demo: '', slice: 'all', key: '' });
  const { cursor, pager } = useCursor();
  const slice = SLICES.find((known) => known === url.slice) ?? 'all';
  const demo = url.demo === 'true';
  const query = { month: month || undefined, demo, slice, key, cursor };
  const tickets = useRead(['spend'], listSpendTickets, { query }, { keep: true });
  const share = slice === 'finished' || slice === 'merged' ? null : 'Its part';
  return (
    <Page
      title={titleOf({ slice, key }, tickets.data?.items[0])}
      parent={{ title: 'Spend', href: spendHref({ month, demo }) }}
      actions={demo && <ScriptedBadge />}
    >
      <Loaded query={tickets}>
        {({ items, count, totalUsd, next }) =>
          count === 0 ? (
            <Empty title="No tickets">None has a part in this figure.</Empty>
          ) : (
            <Section
              title={month ? monthName(month) : 'This month'}
              description={`${usd(totalUsd)} on ${plural(count, 'ticket')}, dearest first.`}
            >
              <TicketsTable tickets={items} share={share} />
              <Pager {...pager(next)} />
            </Section>
          )
        }
      </Loaded>
    </Page>
  );
}
