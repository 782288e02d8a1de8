import { plural } from '@capstan/core/plural';
import type { InboxRow } from '@capstan/api/contract/inbox';
import clsx from 'clsx';
import { usd } from '@capstan/core/money/display';
import { keepInView } from '@/hooks/cursor';
import type { Selection } from '@/hooks/use-selection';
import { REASON_NAMES } from '@/ticket/status';
import { Badge, ScriptedBadge } from '@/ui/badge';
import { Tick } from '@/ui/field';
import { Age } from '@/ui/time';
import { ACTION_NAMES } from './decision-form';

interface Props {
  items: InboxRow[];
  openId: string;
  selection: Selection<InboxRow> | null;
  onOpen: (id: string) => void;
}

export function ItemList({ items, openId, selection, onOpen }: Props) {
  return (
    <ul aria-label="Items">
      {items.map((item) => {
        const { id, tickets, ticketCount, resolution } = item;
        const title = ticketCount > 1 ? plural(ticketCount, 'ticket') : tickets[0]?.title;
        return (
          <li
            key={id}
            ref={id === openId ? keepInView : undefined}
            className={clsx(
              'relative flex gap-3 border-b px-4 py-2.5',
              id === openId ? 'bg-selected shadow-[inset_2px_0_var(--color-accent)]' : 'hover:bg-subtle',
            )}
          >
            {selection && (
              <div className="pt-0.75">
                <Tick label={`Select ${title}`} checked={selection.has(item)} onChange={() => selection.toggle(item)} />
              </div>
            )}
            <div className="flex min-w-0 flex-1 flex-col gap-1">
              <div className="flex justify-between gap-3">
                <button
                  type="button"
                  aria-current={id === openId}
                  onClick={() => onOpen(id)}
                  className="truncate font-medium outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2"
                >
                  {title}
                </button>
                <Age at={item.resolvedAt ?? item.createdAt} />
              </div>
              <p className="line-clamp-2 text-muted wrap-anywhere">{item.summary}</p>
              <div className="flex items-center gap-1.5 text-xs text-muted">
                {resolution ? (
                  <Badge tone="good">{ACTION_NAMES[resolution.action]}</Badge>
                ) : (
                  <Badge tone="warn">{REASON_NAMES[item.reason]}</Badge>
                )}
                {tickets.some(({ repository }) => repository.demo) && <ScriptedBadge />}
                <span className="truncate">{item.resolvedBy ?? item.assignee?.name}</span>
                <span className="ml-auto tabular-nums">{usd(item.spentUsd)}</span>
              </div>
            </div>
          </li>
        );
      })}
    </ul>
  );
}
