import clsx from 'clsx';
import { CircleAlert, CircleCheck, Clapperboard, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONES, type Tone } from './badge';

const ICONS = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleAlert,
  violet: Clapperboard,
};

export function Notice(props: { tone?: Tone; action?: ReactNode; className?: string; children: ReactNode }) {
  const { tone = 'neutral' } = props;
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === 'bad' ? 'alert' : undefined}
      className={clsx('flex flex-wrap items-center gap-x-3 gap-y-2 rounded-md px-3 py-2', TONES[tone], props.className)}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2">
        <Icon className="mt-0.75" />
        <div className="min-w-0 whitespace-pre-line text-ink wrap-anywhere">{props.children}</div>
      </div>
      {props.action}
    </div>
  );
}
