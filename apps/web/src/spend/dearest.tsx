import { listSpendTickets } from '@capstan/api/contract/spend';
import { useRead } from '@/api/client';
import { ButtonLink } from '@/ui/button';
import { Section } from '@/ui/page';
import { Loaded } from '@/ui/states';
import { sliceHref, type Period } from './period';
import { TicketsTable } from './tickets-table';

export function Dearest({ month, demo }: Period) {
  const dearest = useRead(['spend'], listSpendTickets, { query: { month, demo, limit: 8 } }, { keep: true });
  return (
    <Section
      title="Dearest tickets"
      description="Running ones included."
      actions={<ButtonLink href={sliceHref({ month, demo }, 'all')}>All tickets</ButtonLink>}
    >
      <Loaded query={dearest}>{({ items }) => <TicketsTable tickets={items} share="In the month" />}</Loaded>
    </Section>
  );
}
