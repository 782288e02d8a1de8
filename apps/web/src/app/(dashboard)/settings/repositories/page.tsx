'use client';

import { addRepository, listRepositories, type RepositoryRow } from '@capstan/api/contract/repositories';
import { FolderGit2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { useRead } from '@/api/client';
import { useCursor } from '@/api/pages';
import { useCan } from '@/api/session';
import { AddRepositoryForm } from '@/repository/add-form';
import { CheckBadge } from '@/repository/check-result';
import { ScriptedBadge } from '@/ui/badge';
import { Button } from '@/ui/button';
import { Dialog } from '@/ui/dialog';
import { Link } from '@/ui/link';
import { Page } from '@/ui/page';
import { Pager } from '@/ui/pager';
import { Empty, Loaded } from '@/ui/states';
import { Table, type Column } from '@/ui/table';

const COLUMNS: Column<RepositoryRow>[] = [
  {
    header: 'Name',
    cell: ({ id, name }) => (
      <Link href={`/settings/repositories/${id}`} className="link font-medium">
        {name}
      </Link>
    ),
  },
  {
    header: 'Address',
    className: 'text-muted wrap-anywhere',
    cell: ({ address, demo }) => (demo ? <ScriptedBadge /> : address),
  },
  { header: 'Check', cell: (repository) => <CheckBadge repository={repository} /> },
];

export default function RepositoriesPage() {
  const router = useRouter();
  const { cursor, pager } = useCursor();
  const repositories = useRead(['repository'], listRepositories, { query: { cursor } }, { keep: true });
  const [adding, setAdding] = useState(false);
  const add = useCan()(addRepository) && (
    <Button variant="primary" onClick={() => setAdding(true)}>
      Add a repository
    </Button>
  );
  return (
    <Page title="Repositories" width="narrow" actions={add}>
      <Loaded query={repositories}>
        {({ items, next }) =>
          items.length === 0 ? (
            <Empty icon={FolderGit2} title="No repositories yet">
              Adding one runs its tests, to see whether they can tell a good change from a bad one.
            </Empty>
          ) : (
            <div>
              <Table label="All repositories" columns={COLUMNS} rows={items} rowKey={({ id }) => id} />
              <Pager {...pager(next)} />
            </div>
          )
        }
      </Loaded>
      {adding && (
        <Dialog title="Add a repository" onClose={() => setAdding(false)}>
          <AddRepositoryForm onAdded={({ id }) => router.push(`/settings/repositories/${id}`)} />
        </Dialog>
      )}
    </Page>
  );
}
