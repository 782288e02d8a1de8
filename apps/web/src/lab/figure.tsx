import type { Figure, FigureOf } from '@capstan/lab/reports/report';
import { wordsOf } from '@capstan/lab/reports/words';

export function FigureCell({ figure }: { figure: Figure }) {
  const [headline, detail] = wordsOf(figure);
  return (
    <div className="flex flex-col gap-1 py-1 whitespace-nowrap tabular-nums">
      <span>
        <span className="font-medium">{headline}</span> <span className="ml-1 text-xs text-muted">{detail}</span>
      </span>
      {'share' in figure && <Interval {...figure} />}
    </div>
  );
}

/** A rate lies on a scale from 0 to 100%, and a difference on one from -100 to 100 points, with zero marked. */
function Interval({ kind, share, low, high }: FigureOf<'rate' | 'difference'>) {
  if (share === null) return null;
  const at = (value: number) => 100 * (kind === 'rate' ? value : (value + 1) / 2);
  return (
    <span aria-hidden className="relative flex h-2 w-44 items-center">
      <span className="h-px w-full bg-line-strong" />
      <span
        className="absolute h-1 rounded-full bg-chart-1/40"
        style={{ left: `${at(low)}%`, width: `${at(high) - at(low)}%` }}
      />
      {kind === 'difference' && <span className="absolute left-1/2 h-2 w-px bg-muted" />}
      <span className="absolute size-2 -translate-x-1/2 rounded-full bg-chart-1" style={{ left: `${at(share)}%` }} />
    </span>
  );
}
