'use client';

import { createTicket, listTickets } from '@capstan/api/contract/tickets';
import { ListChecks, SearchX } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useRead } from '@/api/client';
import { useCursor } from '@/api/pages';
import { useCan, useStatus } from '@/api/session';
import { useKeys } from '@/hooks/use-keys';
import { Filters, useFilters } from '@/queue/filters';
import { TicketList } from '@/queue/ticket-list';
import { Button, ButtonLink, Key } from '@/ui/button';
import { Link } from '@/ui/link';
import { Notice } from '@/ui/notice';
import { Page } from '@/ui/page';
import { Pager } from '@/ui/pager';
import { Empty, Loaded } from '@/ui/states';

export default function QueuePage() {
  const router = useRouter();
  const mayAdd = useCan()(createTicket);
  const status = useStatus().data;
  const filters = useFilters();
  const { cursor, pager } = useCursor();
  const tickets = useRead(['tickets'], listTickets, { query: { ...filters.query, cursor } }, { keep: true });
  useKeys({ c: mayAdd && (() => router.push('/tickets/new')) });

  const empty =
    filters.filtered || cursor ? (
      <Empty
        icon={SearchX}
        title="No ticket matches"
        action={<Button onClick={filters.clear}>Clear the filters</Button>}
      />
    ) : (
      <Empty icon={ListChecks} title="No tickets yet">
        A ticket says what to change. Capstan takes it through design, code and review to a pull request.
      </Empty>
    );
  return (
    <Page
      title="Queue"
      width="full"
      toolbar={<Filters />}
      actions={
        <>
          {status && (
            <Link
              href="/settings"
              title="The limit is in Settings"
              className="mr-2 text-muted tabular-nums hover:text-ink max-md:hidden"
            >
              {status.running} of {status.runningLimit} running
            </Link>
          )}
          {mayAdd && <ButtonLink href="/import">Import</ButtonLink>}
          {mayAdd && (
            <ButtonLink href="/tickets/new" variant="primary">
              New ticket <Key>C</Key>
            </ButtonLink>
          )}
        </>
      }
    >
      {status && !status.hasTickets && (
        <Notice
          tone={status.demo ? 'violet' : 'accent'}
          className="rounded-none border-b px-4"
          action={mayAdd && <ButtonLink href="/start">Set up your repository</ButtonLink>}
        >
          {status.demo
            ? 'This is the demo. The engine, git and tests are real; the model is scripted, and nobody pays its dollars.'
            : 'Four steps lead to a first pull request: a key, a repository, its commands and a ticket.'}
        </Notice>
      )}
      <Loaded query={tickets}>
        {({ items, next }) =>
          items.length === 0 ? (
            empty
          ) : (
            <div key={cursor} className="pb-16">
              <TicketList tickets={items} onLabel={(label) => filters.change({ label })} />
              <Pager {...pager(next)} />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
