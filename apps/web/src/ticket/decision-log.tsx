import { listDecisions } from '@capstan/api/contract/timeline';
import { useRead } from '@/api/client';
import { useCursor } from '@/api/pages';
import { dateTime } from '@/format/time';
import { Pager } from '@/ui/pager';
import { Empty, Loaded } from '@/ui/states';
import { Panel } from './panel';

const MARKS: Record<string, string> = {
  escalated: 'bg-chart-4',
  escalation_resolved: 'bg-chart-1',
  published: 'bg-chart-3',
  step_failed: 'bg-chart-5',
};

export function DecisionLog({ ticketId }: { ticketId: string }) {
  const { cursor, pager } = useCursor('decisions');
  const log = useRead(['ticket', ticketId], listDecisions, { params: { id: ticketId }, query: { cursor } });
  return (
    <Loaded query={log}>
      {({ items, next }) =>
        items.length === 0 ? (
          <Empty title="Nothing has been decided yet" />
        ) : (
          <Panel>
            <ol className="ml-1">
              {items.map(({ seq, at, actor, event, summary, details }) => (
                <li key={seq} className="relative border-l pb-4 pl-4 wrap-anywhere last:border-transparent last:pb-0">
                  <span
                    className={`absolute top-1.5 -left-1 size-1.75 rounded-full ring-4 ring-surface ${MARKS[event] ?? 'bg-line-strong'}`}
                  />
                  <p className="font-medium">{summary}</p>
                  {details.map((detail, i) => (
                    <p key={i} className="mt-0.5 whitespace-pre-line">
                      {detail}
                    </p>
                  ))}
                  <p className="mt-0.5 text-xs text-muted">
                    {actor} · {dateTime(at)}
                  </p>
                </li>
              ))}
            </ol>
            <Pager {...pager(next)} />
          </Panel>
        )
      }
    </Loaded>
  );
}
