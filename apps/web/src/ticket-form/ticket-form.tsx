import { getRepository, type RepositoryRow } from '@capstan/api/contract/repositories';
import { actOnTicket, createTicket, editTicket, type Ticket } from '@capstan/api/contract/tickets';
import { laneSchema } from '@capstan/core';
import { useMutation } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { api, useRead } from '@/api/client';
import { label } from '@/format/words';
import { LikelyCost } from '@/spend/likely-cost';
import { PRIORITIES } from '@/ticket/status';
import { Button } from '@/ui/button';
import { Field, Input, Select } from '@/ui/field';
import { Form, FormError, type Entries } from '@/ui/form';
import { Notice } from '@/ui/notice';
import { useAttachments } from './attachments';
import { BodyField } from './body-field';
import { HiddenTestsField } from './hidden-tests-field';

type Choice = Ticket['repository'] & Partial<Pick<RepositoryRow, 'ok'>>;

/** Adds a ticket to one of `repositories`, or edits a draft. */
export function TicketForm({ repositories, draft }: { repositories: Choice[]; draft?: Ticket }) {
  const router = useRouter();
  const attachments = useAttachments(draft?.attachments ?? []);
  const [repositoryId, setRepositoryId] = useState(
    (repositories.find(({ demo, ok }) => !demo && ok !== false) ?? repositories[0])?.id ?? '',
  );
  const repository = useRead(['repository'], getRepository, { params: { id: repositoryId } }).data;

  async function save({ text }: Entries): Promise<Ticket> {
    const stayDraft = text('intent') === 'draft';
    const fields = {
      title: text('title'),
      body: text('body'),
      labels: text('labels')
        .split(/[,，、]/)
        .flatMap((name) => name.trim() || []),
      priority: Number(text('priority')),
      budgetUsd: text('budget') ? Number(text('budget')) : null,
      lane: laneSchema.safeParse(text('lane')).data ?? null,
      baseBranch: text('baseBranch').trim() || null,
      images: attachments.images,
      hiddenTests: attachments.hiddenTests,
    };
    const waitsFor = text('waitsFor').match(/[^\s,#]+/g) ?? [];
    if (!draft) return api(createTicket, { body: { ...fields, repositoryId, waitsFor, draft: stayDraft } });
    const params = { id: draft.id };
    const edited = await api(editTicket, { params, body: { ...fields, removeAttachments: attachments.removed } });
    // They are saved now, and must not be added twice should the queueing be refused.
    attachments.setImages([]);
    attachments.setHiddenTests([]);
    return stayDraft ? edited : api(actOnTicket, { params, body: { action: 'queue' } });
  }
  const saving = useMutation({
    mutationFn: save,
    onSuccess: ({ id }) => router.push(`/tickets/${id}`),
    meta: { showsError: true },
  });
  const busy = saving.isPending || saving.isSuccess;

  return (
    <Form onSubmit={(entries) => saving.mutate(entries)} className="gap-5">
      <div className="grid gap-4 md:grid-cols-[1fr_13rem]">
        <Field label="Title">
          <Input
            name="title"
            defaultValue={draft?.title}
            placeholder="What should change?"
            autoComplete="off"
            required
            autoFocus
          />
        </Field>
        <Field label="Repository">
          <Select
            value={repositoryId}
            disabled={repositories.length === 1}
            onChange={({ target }) => setRepositoryId(target.value)}
          >
            {repositories.map(({ id, name, demo }) => (
              <option key={id} value={id}>
                {demo ? `${name} (scripted)` : name}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      {repository?.demo && (
        <Notice tone="violet">This is the demo's repository. Its scripted model knows only the sample tickets.</Notice>
      )}
      <BodyField initial={draft?.body ?? ''} attachments={attachments} />
      <div className="grid grid-cols-2 gap-4 border-t pt-5 md:grid-cols-3">
        <Field label="Priority">
          <Select name="priority" defaultValue={draft?.priority ?? PRIORITIES.indexOf('Normal')}>
            {PRIORITIES.map((name, value) => (
              <option key={name} value={value}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Budget in dollars">
          <Input
            name="budget"
            type="number"
            min={0.01}
            step="any"
            defaultValue={draft?.own.budgetUsd ?? ''}
            placeholder={repository?.settings.budget.toFixed(2)}
          />
        </Field>
        <Field label="Lane">
          <Select name="lane" defaultValue={draft?.own.lane ?? ''}>
            <option value="">Default{repository && ` (${repository.settings.lane})`}</option>
            {laneSchema.options.map((lane) => (
              <option key={lane} value={lane}>
                {lane === 'quick' ? 'Quick: no design loop' : label(lane)}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Labels">
          <Input name="labels" defaultValue={draft?.labels.join(', ')} placeholder="bug, billing" />
        </Field>
        <Field label="Base branch">
          <Input
            name="baseBranch"
            defaultValue={draft?.baseBranch ?? ''}
            placeholder="The default branch"
            spellCheck={false}
          />
        </Field>
        {!draft && (
          <Field label="Waits for">
            <Input name="waitsFor" placeholder="Tickets to merge first: 12, 14" />
          </Field>
        )}
      </div>
      <HiddenTestsField attachments={attachments} />
      <FormError error={saving.error} />
      {/* Enter in a field presses the first button, and must not start spending. */}
      <div className="flex flex-wrap items-center justify-end gap-2 border-t pt-5">
        <p className="flex flex-1 basis-64 flex-col text-xs text-muted">
          <LikelyCost repositoryId={repositoryId} />A draft costs nothing until it is queued.
        </p>
        <Button type="submit" name="intent" value="draft" disabled={busy}>
          Save draft
        </Button>
        <Button type="submit" variant="primary" busy={busy}>
          Queue ticket
        </Button>
      </div>
    </Form>
  );
}
