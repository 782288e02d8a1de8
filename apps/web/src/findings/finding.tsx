import type { Finding, Ruling, Severity, VerdictFinding } from '@capstan/core';
import clsx from 'clsx';
import type { ComponentProps } from 'react';
import { label } from '@/format/words';
import { Badge, type Tone } from '@/ui/badge';
import { Markdown } from '@/ui/markdown';

export type ShownFinding = Finding & {
  history?: VerdictFinding['history'] | 'resolved';
  ruling?: Ruling['decision'] | null;
};

const SEVERITY_TONES: Record<Severity, Tone> = { critical: 'bad', major: 'warn', minor: 'neutral', nit: 'neutral' };

export const RULED: Record<Ruling['decision'], string> = { waive: 'Waived', uphold: 'Upheld', defer: 'Deferred' };

export function FindingCard({
  finding,
  className,
  children,
  ...rest
}: { finding: ShownFinding } & ComponentProps<'div'>) {
  const { id, severity, blocking, history, ruling, location, lenses } = finding;
  return (
    <div
      role="group"
      aria-label={`Finding ${id}`}
      className={clsx('flex flex-col gap-1.5 rounded-lg border bg-surface p-3', className)}
      {...rest}
    >
      <div className="flex flex-wrap items-center gap-1.5">
        <span className="mr-0.5 font-mono text-xs font-semibold">{id}</span>
        <Badge tone={SEVERITY_TONES[severity]}>{label(severity)}</Badge>
        {blocking && !ruling && history !== 'resolved' && <Badge tone="bad">Blocks</Badge>}
        {history && history !== 'new' && (
          <Badge tone={history === 'resolved' ? 'good' : 'warn'}>{label(history)}</Badge>
        )}
        {ruling && <Badge tone="accent">{RULED[ruling]}</Badge>}
        <span className="ml-auto text-xs text-muted">{lenses.join(', ')}</span>
      </div>
      <Markdown>{finding.claim}</Markdown>
      {location && <p className="font-mono text-xs text-muted wrap-anywhere">{location}</p>}
      {children}
    </div>
  );
}
