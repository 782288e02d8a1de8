import { plural } from '@capstan/core/plural';
import { actOnTickets, type TicketAction, type TicketRow } from '@capstan/api/contract/tickets';
import { actionsFor, hasEnded } from '@capstan/core';
import { Pause, Play, RotateCw, X, type LucideIcon } from 'lucide-react';
import { useState } from 'react';
import { useWrite } from '@/api/client';
import { reportBulk } from '@/api/report-bulk';
import { label } from '@/format/words';
import { Button } from '@/ui/button';
import { Confirm } from '@/ui/dialog';
import { Select } from '@/ui/field';
import { PRIORITIES } from './status';

type Subject = Pick<TicketRow, 'id' | 'status' | 'paused' | 'priority' | 'escalation'>;

const ACTIONS: { action: TicketAction; icon: LucideIcon; suits: (ticket: Subject) => boolean }[] = [
  { action: 'queue', icon: Play, suits: ({ status }) => status === 'draft' },
  {
    action: 'pause',
    icon: Pause,
    suits: ({ status, paused }) => !paused && (status === 'queued' || status === 'running'),
  },
  { action: 'resume', icon: Play, suits: ({ status, paused }) => paused && !hasEnded(status) },
  {
    action: 'retry',
    icon: RotateCw,
    suits: ({ status, escalation }) =>
      status === 'cancelled' || (!!escalation && actionsFor(escalation.reason).includes('retry')),
  },
  { action: 'cancel', icon: X, suits: ({ status }) => !hasEnded(status) },
];

/** What a lead can do to one ticket or many. Each action goes only to the tickets that it suits. */
export function TicketActions({ tickets }: { tickets: Subject[] }) {
  const [cancelling, setCancelling] = useState<string[] | null>(null);
  const acting = useWrite(actOnTickets, { onSuccess: (result) => reportBulk(result, 'ticket') });
  const open = tickets.filter(({ status }) => !hasEnded(status) && status !== 'pr_open');
  const [priority, otherPriority] = new Set(open.map((ticket) => ticket.priority));
  return (
    <>
      {open.length > 0 && (
        <Select
          aria-label="Set priority"
          className="[&>select]:md:h-7"
          value={otherPriority === undefined ? priority : ''}
          onChange={({ target }) =>
            acting.mutate({
              body: { action: 'prioritise', ids: open.map(({ id }) => id), priority: Number(target.value) },
            })
          }
        >
          <option value="" hidden>
            Priority
          </option>
          {PRIORITIES.map((name, value) => (
            <option key={name} value={value}>
              {name} priority
            </option>
          ))}
        </Select>
      )}
      {ACTIONS.map(({ action, icon: Icon, suits }) => {
        const ids = tickets.filter(suits).map(({ id }) => id);
        return (
          ids.length > 0 && (
            <Button
              key={action}
              variant={action === 'queue' ? 'primary' : 'secondary'}
              onClick={() => (action === 'cancel' ? setCancelling(ids) : acting.mutate({ body: { action, ids } }))}
            >
              <Icon />
              {label(action)}
            </Button>
          )
        );
      })}
      {cancelling && (
        <Confirm
          title={`Cancel ${plural(cancelling.length, 'ticket')}?`}
          description="Turns under way stop at once and nothing more is spent. A cancelled ticket can be retried."
          verb={`Cancel ${plural(cancelling.length, 'ticket')}`}
          onConfirm={() => acting.mutate({ body: { action: 'cancel', ids: cancelling } })}
          onClose={() => setCancelling(null)}
        />
      )}
    </>
  );
}
