import type { Round } from '@capstan/api/contract/timeline';
import clsx from 'clsx';
import { Check, Plus, Repeat2 } from 'lucide-react';
import { Badge, TONES, type Tone } from '@/ui/badge';

const VERDICTS: Record<NonNullable<Round['verdict']>, [name: string, tone: Tone]> = {
  ready: ['Ready', 'good'],
  ship: ['Ship', 'good'],
  revise: ['Revise', 'warn'],
  gates_failed: ['Gates failed', 'bad'],
};

export function VerdictBadge({ verdict }: Pick<Round, 'verdict'>) {
  return verdict && <Badge tone={VERDICTS[verdict][1]}>{VERDICTS[verdict][0]}</Badge>;
}

const KINDS = [
  { kind: 'new', icon: Plus, tone: TONES.bad },
  { kind: 'repeated', icon: Repeat2, tone: TONES.warn },
  { kind: 'resolved', icon: Check, tone: TONES.good },
] as const;

const CHIP = 'flex h-4.5 items-center justify-center gap-px rounded-sm text-xs font-medium tabular-nums';

/** Each kind keeps its column, so that the eye can run down the rounds. */
export function Blockers({ blockers }: Pick<Round, 'blockers'>) {
  return (
    <span className="grid grid-cols-3 gap-0.5">
      {KINDS.map(({ kind, icon: Icon, tone }) => (
        <span key={kind} className={clsx(CHIP, blockers[kind] > 0 && tone)}>
          {blockers[kind] > 0 && (
            <>
              <Icon className="size-2.5" strokeWidth={3} />
              {blockers[kind]}
              <span className="sr-only"> {kind} </span>
            </>
          )}
        </span>
      ))}
    </span>
  );
}

export function BlockersLegend() {
  return (
    <p className="flex items-center gap-3 text-xs text-muted">
      {KINDS.map(({ kind, icon: Icon, tone }) => (
        <span key={kind} className="flex items-center gap-1">
          <span className={clsx(CHIP, 'w-4.5', tone)}>
            <Icon className="size-2.5" strokeWidth={3} />
          </span>
          {kind}
        </span>
      ))}
    </p>
  );
}
