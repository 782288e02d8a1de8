import type { Health } from '@capstan/core/health/report';
import { count } from '@/format/quantity';
import { label } from '@/format/words';
import { Section } from '@/ui/page';
import { Table } from '@/ui/table';
import { share, TicketLinks } from './measure';

export function Judges({ judges }: { judges: Health['judges'] }) {
  if (judges.length === 0) return null;
  return (
    <Section
      title="Reviewers, checker and gates"
      description="A false accept is a change that was passed, and then failed hidden tests or had its pull request rejected."
    >
      <Table
        label="Reviewers, checker and gates"
        rows={judges}
        rowKey={({ name }) => name}
        columns={[
          { header: 'Judge', cell: ({ name }) => label(name) },
          { header: 'Raised', numeric: true, cell: ({ raised }) => count(raised) },
          { header: 'Waived', numeric: true, cell: ({ waived }) => count(waived) },
          { header: 'Upheld', numeric: true, cell: ({ upheld }) => count(upheld) },
          { header: 'False accepts', numeric: true, cell: ({ falseAccepts }) => share(falseAccepts) },
          { header: 'Tickets', cell: ({ falseAccepts }) => <TicketLinks measure={falseAccepts} /> },
        ]}
      />
    </Section>
  );
}
