import { plural } from '@capstan/core/plural';
import { IMPORT_BYTES, IMPORT_LIMITS, importTickets, TOO_LARGE } from '@capstan/api/contract/imports';
import type { RepositoryRow } from '@capstan/api/contract/repositories';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { base64Of } from '@/api/base64';
import { api } from '@/api/client';
import { Button, ButtonLink, buttonClass } from '@/ui/button';
import { Field, NamedOptions, Select } from '@/ui/field';
import { FormError } from '@/ui/form';
import { Notice } from '@/ui/notice';
import { Loading } from '@/ui/states';
import { Preview } from './preview';

interface Upload {
  repositoryId: string;
  /** Read once, so that what is imported is what was previewed. */
  content: Promise<string>;
  dryRun: boolean;
}

export function Importer({ repositories }: { repositories: RepositoryRow[] }) {
  const [repositoryId, setRepositoryId] = useState(
    (repositories.find(({ demo }) => !demo) ?? repositories[0])?.id ?? '',
  );
  const [fileName, setFileName] = useState('');
  const send = useMutation({
    mutationFn: async ({ content, ...body }: Upload) =>
      api(importTickets, { body: { ...body, base64: await content } }),
    meta: { showsError: true },
  });
  const { data: found, variables: sent } = send;

  function choose(file: File | undefined) {
    if (!file) return;
    setFileName(file.name);
    const content = file.size > IMPORT_BYTES ? Promise.reject(new Error(TOO_LARGE)) : base64Of(file);
    send.mutate({ repositoryId, content, dryRun: true });
  }

  return (
    <>
      <div className="flex flex-col gap-4">
        <Field label="Into repository" className="max-w-xs">
          <Select
            value={repositoryId}
            onChange={({ target }) => {
              setRepositoryId(target.value);
              if (sent) send.mutate({ ...sent, repositoryId: target.value, dryRun: true });
            }}
          >
            <NamedOptions items={repositories} />
          </Select>
        </Field>
        <label className="relative flex flex-col items-center gap-2 rounded-lg border border-dashed border-line-strong bg-subtle p-6 text-center outline-accent has-focus-visible:outline-2">
          <span className={buttonClass()}>Choose or drop a file</span>
          <span className="text-muted wrap-anywhere">
            {fileName ||
              `CSV or xlsx from Jira, Linear, GitLab or Azure DevOps, GitHub's JSON, or your own spreadsheet with a Title column. Up to ${IMPORT_LIMITS.megabytes} MB.`}
          </span>
          <input
            type="file"
            aria-label="File"
            className="absolute inset-0 cursor-pointer opacity-0"
            onChange={({ target }) => {
              choose(target.files?.[0]);
              // So that choosing the same file again, once it is mended, counts as a change.
              target.value = '';
            }}
          />
        </label>
        <FormError error={send.error} />
        {found && sent?.dryRun && found.tickets.length > 0 && (
          <Notice
            action={
              <Button variant="primary" onClick={() => send.mutate({ ...sent, dryRun: false })}>
                Import {plural(found.tickets.length, 'ticket')}
              </Button>
            }
          >
            This is a preview. They come in as drafts, and cost nothing until they are queued.
          </Notice>
        )}
        {found && !sent?.dryRun && (
          <Notice tone="good" action={<ButtonLink href="/?view=drafts">See the drafts</ButtonLink>}>
            Imported {plural(found.tickets.length, 'draft')}.
          </Notice>
        )}
      </div>
      {send.isPending && <Loading />}
      {found && <Preview found={found} />}
    </>
  );
}
