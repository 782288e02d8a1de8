import { plural } from '@capstan/core/plural';
import { listDeliveries, retryDelivery, type Delivery } from '@capstan/api/contract/notifications';
import { useRead, useWrite } from '@/api/client';
import { useCursor } from '@/api/pages';
import { dateTime } from '@/format/time';
import { label } from '@/format/words';
import { Badge, type Tone } from '@/ui/badge';
import { Button } from '@/ui/button';
import { Link } from '@/ui/link';
import { Section } from '@/ui/page';
import { Pager } from '@/ui/pager';
import { Loaded } from '@/ui/states';
import { Table, type Column } from '@/ui/table';
import { Age } from '@/ui/time';

const TONES: Record<Delivery['status'], Tone> = { pending: 'warn', delivered: 'good', failed: 'bad' };

const COLUMNS: Column<Delivery>[] = [
  { header: 'Message', cell: (delivery) => <Message delivery={delivery} />, className: 'w-full' },
  { header: 'Channel', cell: ({ channel }) => channel, className: 'max-w-40 truncate' },
  { header: 'Status', cell: ({ status }) => <Badge tone={TONES[status]}>{label(status)}</Badge> },
  { header: 'Age', cell: ({ createdAt }) => <Age at={createdAt} />, numeric: true },
  { header: '', cell: ({ id, status }) => status === 'failed' && <Retry id={id} /> },
];

export function Deliveries() {
  const { cursor, pager } = useCursor();
  const query = { cursor, limit: 25 };
  const deliveries = useRead(['settings'], listDeliveries, { query }, { keep: true, refetchInterval: 2000 });
  return (
    <Section
      title="Deliveries"
      description="One that fails for a passing reason is tried for 17 hours. The log keeps 30 days."
    >
      <Loaded query={deliveries}>
        {({ items, next }) =>
          items.length === 0 ? (
            <p className="text-muted">Nothing has been sent yet.</p>
          ) : (
            <>
              <Table label="Delivery log" columns={COLUMNS} rows={items} rowKey={({ id }) => id} />
              <Pager {...pager(next)} />
            </>
          )
        }
      </Loaded>
    </Section>
  );
}

function Message({ delivery: { headline, path, error, attempts, nextAttemptAt } }: { delivery: Delivery }) {
  return (
    <>
      <Link href={path} className="hover:underline">
        {headline}
      </Link>
      {error && (
        <p className="text-xs text-muted">
          {error} {plural(attempts, 'attempt')}
          {nextAttemptAt && `; the next is at ${dateTime(nextAttemptAt)}`}.
        </p>
      )}
    </>
  );
}

function Retry({ id }: { id: string }) {
  const retry = useWrite(retryDelivery);
  return (
    <Button variant="ghost" busy={retry.isPending} onClick={() => retry.mutate({ params: { id } })}>
      Try again
    </Button>
  );
}
