import type { Measure } from '@capstan/core/health/measure';
import { count } from '@/format/quantity';
import { Link } from '@/ui/link';

export const share = (part: Pick<Measure, 'count' | 'of'>): string => `${count(part.count)} of ${count(part.of)}`;

export function TicketLink({ id }: { id: string }) {
  return (
    <Link href={`/tickets/${id}`} className="inline-block min-w-6 py-0.5 text-accent underline underline-offset-2">
      #{id}
    </Link>
  );
}

const SHOWN_AT_FIRST = 4;

/** The tickets behind a count. */
export function TicketLinks({ measure }: { measure: Measure }) {
  const links = (ids: string[]) => (
    <span className="flex flex-wrap gap-x-2">
      {ids.map((id) => (
        <TicketLink key={id} id={id} />
      ))}
    </span>
  );
  if (measure.runs.length <= SHOWN_AT_FIRST) return links(measure.runs);
  return (
    <details>
      <summary className="cursor-pointer py-0.5 text-muted">
        {measure.runs.length < measure.count ? `The newest ${measure.runs.length}` : 'Show them'}
      </summary>
      {links(measure.runs)}
    </details>
  );
}
