import { urlOf } from '@capstan/api/client';
import { getImage, type Ticket } from '@capstan/api/contract/tickets';
import { dateTime } from '@/format/time';
import { SOURCES } from '@/settings/sources';
import { Code } from '@/ui/code';
import { Disclosure } from '@/ui/disclosure';
import { Markdown, OutsideLink } from '@/ui/markdown';
import { Section } from '@/ui/page';
import { Facts } from '@/ui/stat';
import { Table } from '@/ui/table';
import { PRIORITIES } from './status';

/** The ticket as it was asked for, and what people have added since. */
export function Brief({ ticket }: { ticket: Ticket }) {
  const { body, attachments, evidence, sourceUrl } = ticket;
  const named = (kind: string) => attachments.filter((file) => file.kind === kind);
  const base = evidence.base ? `${evidence.base.branch} at ${evidence.base.commit.slice(0, 7)}` : ticket.baseBranch;
  return (
    <Section title="Ticket">
      {body ? <Markdown>{body}</Markdown> : <p className="text-muted">No description.</p>}
      <div className="flex flex-wrap gap-2 empty:hidden">
        {named('image').map(({ id, name }) => (
          <a key={id} href={urlOf(getImage, { params: { id } })} target="_blank" rel="noreferrer">
            <img
              src={urlOf(getImage, { params: { id } })}
              alt={name}
              className="h-28 max-w-56 min-w-12 rounded-md border object-cover"
            />
          </a>
        ))}
      </div>
      {evidence.amendments.map(({ question, answer }, i) => (
        <div key={i} className="border-l-2 border-accent pl-3 whitespace-pre-line">
          <p className="text-muted">{question}</p>
          <p>{answer}</p>
        </div>
      ))}
      <div className="border-t pt-3">
        <Facts
          facts={{
            Requested: `${dateTime(ticket.createdAt)} by ${ticket.requester}`,
            Priority: PRIORITIES[ticket.priority],
            Labels: ticket.labels.join(', '),
            Base: base && <Code>{base}</Code>,
            Source: sourceUrl && <OutsideLink href={sourceUrl}>{sourceUrl}</OutsideLink>,
            'Hidden tests': named('hidden_test')
              .map(({ name }) => name)
              .join(', '),
          }}
        />
      </div>
      <Disclosure summary="Settings of this ticket">
        <SettingsUsed ticket={ticket} />
      </Disclosure>
    </Section>
  );
}

function SettingsUsed({ ticket: { settings, sources } }: { ticket: Ticket }) {
  const { caps, models, ...plain } = settings;
  const under = (prefix: string, values: object) =>
    Object.entries(values).map(([key, value]: [string, unknown]) => ({ key: prefix + key, value }));
  return (
    <Table
      label="Settings of this ticket"
      rows={[...under('', plain), ...under('models.', models), ...under('caps.', caps)]}
      rowKey={({ key }) => key}
      columns={[
        { header: 'Key', cell: ({ key }) => key },
        {
          header: 'Value',
          cell: ({ value }) => <Code>{typeof value === 'string' ? value : JSON.stringify(value)}</Code>,
        },
        { header: 'From', cell: ({ key }) => SOURCES[sources[key] ?? 'default'], className: 'text-muted' },
      ]}
    />
  );
}
