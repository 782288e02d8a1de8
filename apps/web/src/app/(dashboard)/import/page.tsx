'use client';

import { importTickets } from '@capstan/api/contract/imports';
import { useRepositories } from '@/api/pages';
import { Importer } from '@/import/importer';
import { Restricted } from '@/shell/restricted';
import { ButtonLink } from '@/ui/button';
import { Page } from '@/ui/page';
import { Empty, Loaded } from '@/ui/states';

export default function ImportPage() {
  return (
    <Page title="Import tickets" width="narrow">
      <Restricted to={importTickets}>
        <Loaded query={useRepositories()}>
          {(repositories) =>
            repositories.length > 0 ? (
              <Importer repositories={repositories} />
            ) : (
              <Empty
                title="No repository yet"
                action={<ButtonLink href="/settings/repositories">Add a repository</ButtonLink>}
              >
                Tickets are imported into a repository.
              </Empty>
            )
          }
        </Loaded>
      </Restricted>
    </Page>
  );
}
