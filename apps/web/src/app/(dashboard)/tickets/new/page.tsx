'use client';

import { createTicket } from '@capstan/api/contract/tickets';
import { useRepositories } from '@/api/pages';
import { Restricted } from '@/shell/restricted';
import { TicketForm } from '@/ticket-form/ticket-form';
import { ButtonLink } from '@/ui/button';
import { Page } from '@/ui/page';
import { Empty, Loaded } from '@/ui/states';

export default function NewTicketPage() {
  const repositories = useRepositories();
  return (
    <Page title="New ticket" parent={{ title: 'Queue', href: '/' }} width="narrow">
      <Restricted to={createTicket}>
        <Loaded query={repositories}>
          {(known) =>
            known.length > 0 ? (
              <TicketForm repositories={known} />
            ) : (
              <Empty
                title="A ticket needs a repository"
                action={<ButtonLink href="/start">Set up your repository</ButtonLink>}
              />
            )
          }
        </Loaded>
      </Restricted>
    </Page>
  );
}
