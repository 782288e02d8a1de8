'use client';

import { invite, listPeople, type Person } from '@capstan/api/contract/people';
import { useState } from 'react';
import { useRead } from '@/api/client';
import { useCursor } from '@/api/pages';
import { useCan } from '@/api/session';
import { Invitations, InviteDialog } from '@/people/invitations';
import { PersonDialog } from '@/people/person-dialog';
import { RoleBadges } from '@/people/roles';
import { Button } from '@/ui/button';
import { Page, Section } from '@/ui/page';
import { Pager } from '@/ui/pager';
import { Loaded } from '@/ui/states';
import { Table, type Column } from '@/ui/table';

const COLUMNS: Column<Person>[] = [
  { header: 'Name', className: 'font-medium wrap-anywhere', cell: ({ name }) => name },
  { header: 'Email', className: 'text-muted wrap-anywhere max-md:hidden', cell: ({ email }) => email },
  { header: 'Roles', cell: ({ roles }) => <RoleBadges roles={roles} /> },
];

export default function PeoplePage() {
  const { cursor, pager } = useCursor();
  const people = useRead(['people'], listPeople, { query: { cursor } }, { keep: true });
  const mayManage = useCan()(invite);
  const [inviting, setInviting] = useState(false);
  const [editing, setEditing] = useState<Person | null>(null);
  const edit: Column<Person> = {
    header: '',
    numeric: true,
    cell: (person) => (
      <Button variant="ghost" aria-label={`Edit ${person.name}`} onClick={() => setEditing(person)}>
        Edit
      </Button>
    ),
  };
  return (
    <Page
      title="People"
      width="narrow"
      actions={
        mayManage && (
          <Button variant="primary" onClick={() => setInviting(true)}>
            Invite a person
          </Button>
        )
      }
    >
      <Section
        title="Members"
        description="Everyone can read tickets, the inbox and spend. One person may hold several roles."
      >
        <Loaded query={people}>
          {({ items, next }) => (
            <>
              <Table
                label="All members"
                columns={mayManage ? [...COLUMNS, edit] : COLUMNS}
                rows={items}
                rowKey={({ id }) => id}
              />
              <Pager {...pager(next)} />
            </>
          )}
        </Loaded>
      </Section>
      {mayManage && <Invitations />}
      {inviting && <InviteDialog onClose={() => setInviting(false)} />}
      {editing && <PersonDialog person={editing} onClose={() => setEditing(null)} />}
    </Page>
  );
}
