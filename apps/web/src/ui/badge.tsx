import clsx from 'clsx';
import { Clapperboard } from 'lucide-react';
import type { ComponentProps } from 'react';

export const TONES = {
  neutral: 'bg-selected text-muted',
  accent: 'bg-accent-soft text-accent',
  good: 'bg-good-soft text-good',
  warn: 'bg-warn-soft text-warn',
  bad: 'bg-bad-soft text-bad',
  violet: 'bg-violet-soft text-violet',
};

export type Tone = keyof typeof TONES;

export function Badge({ tone = 'neutral', className, ...rest }: { tone?: Tone } & ComponentProps<'span'>) {
  return (
    <span
      className={clsx(
        'inline-flex h-5 shrink-0 items-center gap-1 rounded-sm px-1.5 text-xs font-medium whitespace-nowrap [&>svg]:size-3',
        TONES[tone],
        className,
      )}
      {...rest}
    />
  );
}

/** Goes wherever the demo or its dollars show. */
export function ScriptedBadge() {
  return (
    <Badge tone="violet" title="The demo: a scripted model, and dollars that nobody pays">
      <Clapperboard />
      Scripted
    </Badge>
  );
}
