import { plural } from '@capstan/core/plural';
import type { Ticket } from '@capstan/api/contract/tickets';
import { getStep, type TicketStep } from '@capstan/api/contract/timeline';
import { useRead } from '@/api/client';
import { usd } from '@capstan/core/money/display';
import { count } from '@/format/quantity';
import { dateTime, duration } from '@/format/time';
import { label } from '@/format/words';
import { useNow } from '@/hooks/use-now';
import { Badge, ScriptedBadge, type Tone } from '@/ui/badge';
import { Output } from '@/ui/code';
import { Part } from '@/ui/page';
import { Paged } from '@/ui/pager';
import { Facts } from '@/ui/stat';
import { Panel } from '../panel';
import { stepName } from '../timeline/rows';
import { Transcript } from './transcript';

const TONES: Record<TicketStep['status'], Tone> = {
  queued: 'neutral',
  running: 'accent',
  done: 'good',
  failed: 'bad',
  cancelled: 'neutral',
};

const PURPOSES: Record<string, string> = {
  prepare: 'Fetches the repository, reads its settings and runs its tests on the base.',
  gates: 'Runs the tests and checks on the commit. The round shows the results.',
  verify: 'Runs whatever is still owed: the whole suite and any hidden tests.',
  publish: 'Pushes the branch and opens the pull request.',
  update: 'Merges the base and any new commits on the branch into the work.',
};

export function StepInspector({ ticket, step }: { ticket: Ticket; step: TicketStep }) {
  return (
    <Panel
      heading={
        <>
          <h2>{stepName(step)}</h2>
          <Badge tone={TONES[step.status]}>{label(step.status)}</Badge>
          {step.role && ticket.repository.demo && <ScriptedBadge />}
          {step.startedAt && <span className="ml-auto text-xs text-muted">{dateTime(step.startedAt)}</span>}
        </>
      }
    >
      {!step.role && <p className="text-muted">{PURPOSES[step.kind]} It calls no model.</p>}
      <Facts
        facts={{
          Time: step.startedAt && <Elapsed from={step.startedAt} to={step.endedAt} />,
          Model: step.model,
          Cost: step.role && `${usd(step.costUsd)} in ${plural(step.calls, 'call')}`,
        }}
      />
      {step.calls > 0 && <Tokens tokens={step.tokens} />}
      {step.error && (
        <Part title={label(step.failure ?? 'error')}>
          <Output>{step.error}</Output>
        </Part>
      )}
      {step.role && <ReadSet stepId={step.id} />}
      {step.role && <Transcript step={step} />}
    </Panel>
  );
}

function Elapsed({ from, to }: { from: string; to: string | null }) {
  const now = useNow(to ? null : 100);
  return <span className="tabular-nums">{duration((to ? Date.parse(to) : now) - Date.parse(from))}</span>;
}

const TOKEN_KINDS = [
  { kind: 'input', name: 'Input', colour: 'bg-chart-1' },
  { kind: 'cacheRead', name: 'Cache read', colour: 'bg-chart-3' },
  { kind: 'cacheWrite', name: 'Cache write', colour: 'bg-chart-4' },
  { kind: 'output', name: 'Output', colour: 'bg-chart-2' },
] as const;

function Tokens({ tokens }: Pick<TicketStep, 'tokens'>) {
  return (
    <Part title="Tokens">
      <div className="flex h-1.5 gap-px overflow-hidden rounded-full bg-line">
        {TOKEN_KINDS.map(
          ({ kind, colour }) =>
            tokens[kind] > 0 && <span key={kind} className={colour} style={{ flexGrow: tokens[kind] }} />,
        )}
      </div>
      <p className="flex flex-wrap gap-x-4 gap-y-1 text-xs">
        {TOKEN_KINDS.map(({ kind, name, colour }) => (
          <span key={kind} className="flex items-center gap-1.5">
            <span className={`size-2 rounded-xs ${colour}`} />
            <span className="text-muted">{name}</span>
            <span className="tabular-nums">{count(tokens[kind])}</span>
          </span>
        ))}
      </p>
    </Part>
  );
}

function ReadSet({ stepId }: { stepId: string }) {
  const readSet = useRead(['step', stepId], getStep, { params: { id: stepId } }).data?.readSet ?? [];
  if (readSet.length === 0) return null;
  return (
    <Part title="Read set">
      <Paged items={readSet}>
        {({ path, anchor, change }, i) => (
          <p key={i} className="flex items-center gap-2 font-mono text-xs">
            <span className="wrap-anywhere">
              {path} <span className="text-muted">{anchor}</span>
            </span>
            {change && <Badge className="font-sans">To change</Badge>}
          </p>
        )}
      </Paged>
    </Part>
  );
}
