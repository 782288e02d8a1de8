import { plural } from '@capstan/core/plural';
import { resolveInboxItem } from '@capstan/api/contract/inbox';
import type { Ticket } from '@capstan/api/contract/tickets';
import { useCan } from '@/api/session';
import { Badge, ScriptedBadge } from '@/ui/badge';
import { ButtonLink } from '@/ui/button';
import { Link } from '@/ui/link';
import { Notice } from '@/ui/notice';
import { standing, StatusIcon } from './status';

export function Heading({ ticket }: { ticket: Ticket }) {
  const { title, repository, lane, escalation, emptySignals } = ticket;
  const mayResolve = useCan()(resolveInboxItem);
  return (
    <div className="flex flex-col gap-2">
      <h2 className="text-lg leading-snug font-semibold tracking-tight wrap-anywhere">{title}</h2>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5 text-muted">
        <span className="flex items-center gap-1.5 font-medium text-ink">
          <StatusIcon ticket={ticket} />
          {standing(ticket)}
        </span>
        <Link href={`/settings/repositories/${repository.id}`} className="truncate hover:text-ink">
          {repository.name}
        </Link>
        {lane && <span>{lane} lane</span>}
        {repository.demo && <ScriptedBadge />}
        {emptySignals > 0 && (
          <Badge tone="warn" title="Failures that gave a coder nothing to act on">
            {plural(emptySignals, 'empty signal')}
          </Badge>
        )}
      </div>
      {escalation && (
        <Notice
          tone="warn"
          className="mt-2"
          action={
            <ButtonLink href={`/inbox?item=${escalation.id}`}>{mayResolve ? 'Decide' : 'Open in the inbox'}</ButtonLink>
          }
        >
          {escalation.summary}
        </Notice>
      )}
    </div>
  );
}
