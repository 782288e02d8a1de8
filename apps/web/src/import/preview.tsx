import { plural } from '@capstan/core/plural';
import type { Import } from '@capstan/api/contract/imports';
import { PRIORITIES } from '@/ticket/status';
import { Badge } from '@/ui/badge';
import { Output } from '@/ui/code';
import { Disclosure } from '@/ui/disclosure';
import { Card, Section } from '@/ui/page';
import { Paged } from '@/ui/pager';

const TRACKERS: Record<Import['tracker'], string> = {
  jira: 'a Jira export',
  linear: 'a Linear export',
  gitlab: 'a GitLab export',
  'azure-devops': 'an Azure DevOps export',
  github: "GitHub's JSON",
  spreadsheet: 'a spreadsheet',
};

export function Preview({ found: { tracker, tickets, skipped } }: { found: Import }) {
  return (
    <>
      <Section title={plural(tickets.length, 'new ticket')} description={`Read as ${TRACKERS[tracker]}.`}>
        {tickets.length > 0 && (
          <Card className="p-1.5">
            <Paged items={tickets}>
              {(ticket) => (
                <Disclosure key={ticket.row} summary={<Summary ticket={ticket} keyed={tracker !== 'spreadsheet'} />}>
                  {ticket.body ? <Output>{ticket.body}</Output> : <p className="text-muted">It has no description.</p>}
                </Disclosure>
              )}
            </Paged>
          </Card>
        )}
      </Section>
      {skipped.length > 0 && (
        <Section title={`${plural(skipped.length, 'row')} skipped`}>
          <Card className="divide-y">
            <Paged items={skipped}>
              {({ row, reason }) => (
                <p key={row} className="flex gap-3 px-3 py-1.5">
                  <span className="w-20 shrink-0 text-muted tabular-nums">Row {row}</span>
                  <span className="wrap-anywhere">{reason}</span>
                </p>
              )}
            </Paged>
          </Card>
        </Section>
      )}
    </>
  );
}

function Summary({ ticket, keyed }: { ticket: Import['tickets'][number]; keyed: boolean }) {
  return (
    <>
      <span className="w-20 shrink-0 truncate text-muted tabular-nums">{keyed ? ticket.key : `Row ${ticket.row}`}</span>
      <span className="min-w-0 flex-1 truncate">{ticket.title}</span>
      {ticket.labels.slice(0, 3).map((name) => (
        <Badge key={name} className="max-w-32 overflow-hidden max-md:hidden">
          {name}
        </Badge>
      ))}
      <span className="w-14 shrink-0 pr-1 text-right text-muted">{PRIORITIES[ticket.priority]}</span>
    </>
  );
}
