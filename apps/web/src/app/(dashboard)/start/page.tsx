'use client';

import type { RepositoryRow } from '@capstan/api/contract/repositories';
import { storeProviderKey } from '@capstan/api/contract/settings';
import { createTicket } from '@capstan/api/contract/tickets';
import clsx from 'clsx';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRepositories } from '@/api/pages';
import { useStatus } from '@/api/session';
import { useUrlState } from '@/hooks/use-url-state';
import { AddRepositoryForm } from '@/repository/add-form';
import { ConfirmCommands } from '@/repository/confirm-commands';
import { KeyForm } from '@/settings/key-form';
import { Restricted } from '@/shell/restricted';
import { TicketForm } from '@/ticket-form/ticket-form';
import { Button } from '@/ui/button';
import { Page } from '@/ui/page';
import { Loaded } from '@/ui/states';

export default function StartPage() {
  const status = useStatus();
  const repositories = useRepositories();
  return (
    <Page title="Set up" parent={{ title: 'Queue', href: '/' }} width="narrow">
      <Restricted to={createTicket}>
        <div>
          <h2 className="text-lg font-semibold tracking-tight">Your first pull request</h2>
          <p className="text-muted">Nothing is spent until you queue the ticket, and never more than its budget.</p>
        </div>
        <Loaded query={status}>
          {({ hasKey }) => (
            <Loaded query={repositories}>
              {(all) => <Steps hasKey={hasKey} repositories={all.filter(({ demo }) => !demo)} />}
            </Loaded>
          )}
        </Loaded>
      </Restricted>
    </Page>
  );
}

function Steps({ hasKey, repositories }: { hasKey: boolean; repositories: RepositoryRow[] }) {
  const [url, update] = useUrlState({ repository: '', confirmed: '' });
  const repository = url.repository ? repositories.find(({ id }) => id === url.repository) : repositories.at(-1);
  const change = (changes: Partial<typeof url>) => (
    <Button variant="ghost" onClick={() => update({ confirmed: '', ...changes })}>
      Change
    </Button>
  );
  const steps = [
    {
      title: 'Enter your Anthropic API key',
      outcome: hasKey && 'A key is in place.',
      content: (
        <Restricted to={storeProviderKey}>
          <KeyForm provider="anthropic" />
        </Restricted>
      ),
    },
    {
      title: 'Add a repository',
      outcome: repository?.address,
      undo: change({ repository: 'new' }),
      content: <AddRepositoryForm onAdded={({ id }) => update({ repository: id })} />,
    },
    {
      title: 'Confirm its commands',
      outcome: url.confirmed && 'Confirmed.',
      undo: change({}),
      content: repository && <ConfirmCommands id={repository.id} onConfirm={() => update({ confirmed: 'true' })} />,
    },
    { title: 'Queue a ticket', content: repository && <TicketForm repositories={[repository]} /> },
  ];
  const current = steps.findIndex(({ outcome }) => !outcome);
  return (
    <ol>
      {steps.map(({ title, outcome, undo, content }, i) => (
        <Step
          key={title}
          number={i + 1}
          title={title}
          state={i < current ? 'done' : i === current ? 'current' : 'later'}
          undo={undo}
        >
          {i < current && <p className="-mt-3 text-muted wrap-anywhere">{outcome}</p>}
          {i === current && content}
        </Step>
      ))}
    </ol>
  );
}

const MARKS = { done: 'bg-good-soft text-good', current: 'bg-accent text-on-accent', later: 'bg-selected text-muted' };

function Step({
  number,
  title,
  state,
  undo,
  children,
}: {
  number: number;
  title: string;
  state: keyof typeof MARKS;
  undo: ReactNode;
  children: ReactNode;
}) {
  return (
    <li
      aria-current={state === 'current' && 'step'}
      className="relative ml-3 flex flex-col gap-3 border-l pb-7 pl-6 last:border-transparent"
    >
      <span
        className={clsx(
          'absolute -left-3 flex size-6 items-center justify-center rounded-full text-xs font-semibold ring-4 ring-surface',
          MARKS[state],
        )}
      >
        {state === 'done' ? <Check role="img" aria-label="Done" /> : number}
      </span>
      <div className="flex h-6 items-center justify-between">
        <h3 className={state === 'later' ? 'font-medium text-muted' : 'font-semibold'}>{title}</h3>
        {state === 'done' && undo}
      </div>
      {children}
    </li>
  );
}
