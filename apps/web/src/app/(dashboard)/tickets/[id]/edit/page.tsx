'use client';

import { editTicket, getTicket } from '@capstan/api/contract/tickets';
import { useParams } from 'next/navigation';
import { useRead } from '@/api/client';
import { Restricted } from '@/shell/restricted';
import { TicketForm } from '@/ticket-form/ticket-form';
import { Page } from '@/ui/page';
import { Empty, Loaded } from '@/ui/states';

export default function EditDraftPage() {
  const { id } = useParams<{ id: string }>();
  const ticket = useRead(['ticket', id], getTicket, { params: { id } });
  return (
    <Page title="Edit draft" parent={{ title: `#${id}`, href: `/tickets/${id}` }} width="narrow">
      <Restricted to={editTicket}>
        <Loaded query={ticket}>
          {(draft) =>
            draft.status === 'draft' ? (
              <TicketForm repositories={[draft.repository]} draft={draft} />
            ) : (
              <Empty title="This ticket has been queued">Only a draft can be edited.</Empty>
            )
          }
        </Loaded>
      </Restricted>
    </Page>
  );
}
