'use client';

import { actOnTickets, getTicket } from '@capstan/api/contract/tickets';
import { Pencil } from 'lucide-react';
import { useParams } from 'next/navigation';
import { useRead } from '@/api/client';
import { useCan } from '@/api/session';
import { AskForChanges } from '@/forge/ask-for-changes';
import { TicketActions } from '@/ticket/actions';
import { useSteps } from '@/ticket/queries';
import { TicketView } from '@/ticket/ticket-view';
import { ButtonLink } from '@/ui/button';
import { Page } from '@/ui/page';
import { Loaded } from '@/ui/states';

export default function TicketPage() {
  const { id } = useParams<{ id: string }>();
  const ticket = useRead(['ticket', id], getTicket, { params: { id } });
  const steps = useSteps(id);
  const mayAct = useCan()(actOnTickets);
  const actions = mayAct && ticket.data && (
    <>
      {ticket.data.status === 'draft' && (
        <ButtonLink href={`/tickets/${id}/edit`}>
          <Pencil />
          Edit
        </ButtonLink>
      )}
      <AskForChanges ticket={ticket.data} />
      <TicketActions tickets={[ticket.data]} />
    </>
  );
  return (
    <Page
      title={`#${id} ${ticket.data?.title ?? ''}`}
      parent={{ title: 'Queue', href: '/' }}
      width="full"
      actions={actions}
    >
      <Loaded query={ticket}>
        {(read) => <Loaded query={steps}>{(all) => <TicketView ticket={read} steps={all} />}</Loaded>}
      </Loaded>
    </Page>
  );
}
