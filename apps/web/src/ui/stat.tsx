import clsx from 'clsx';
import type { ReactNode } from 'react';

/** A row of headline figures. */
export function Stats({ children }: { children: ReactNode }) {
  return (
    <dl className="grid shrink-0 grid-cols-[repeat(auto-fit,minmax(8.5rem,1fr))] overflow-hidden rounded-lg border">
      {children}
    </dl>
  );
}

export function Stat({ label, value, children }: { label: string; value: ReactNode; children?: ReactNode }) {
  return (
    <div className="-mr-px -mb-px flex flex-col gap-1 border-r border-b px-3.5 py-2.5">
      <dt className="text-xs text-muted">{label}</dt>
      <dd className="text-base font-semibold tabular-nums">{value}</dd>
      {children && <dd className="text-xs text-muted">{children}</dd>}
    </div>
  );
}

/** How much of a limit is used. It only draws: put the figures beside it. */
export function Meter({ used, limit, className }: { used: number; limit: number; className?: string }) {
  const share = limit > 0 ? Math.min(1, used / limit) : 0;
  const colour = share >= 1 ? 'bg-chart-5' : share >= 0.65 ? 'bg-chart-4' : 'bg-chart-1';
  return (
    <span aria-hidden className={clsx('block h-1 overflow-hidden rounded-full bg-line', className)}>
      <span
        className={clsx('block h-full rounded-full', colour, used > 0 && 'min-w-0.5')}
        style={{ width: `${share * 100}%` }}
      />
    </span>
  );
}

/** Names with their values, one pair a line. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  const given = Object.entries(facts).filter(([, value]) => !!value || value === 0);
  return (
    <dl className="grid grid-cols-[minmax(6rem,auto)_minmax(0,1fr)] gap-x-4 gap-y-1.5">
      {given.map(([name, value]) => (
        <div key={name} className="contents">
          <dt className="text-muted">{name}</dt>
          <dd className="wrap-anywhere">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
