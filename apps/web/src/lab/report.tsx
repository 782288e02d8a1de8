import type { Experiment } from '@capstan/api/contract/experiments';
import type { Report } from '@capstan/lab/reports/report';
import { Button } from '@/ui/button';
import { Disclosure } from '@/ui/disclosure';
import { Notice } from '@/ui/notice';
import { Section } from '@/ui/page';
import { Table, type Column } from '@/ui/table';
import { FigureCell } from './figure';

const OPEN_UP_TO = 24;

type Row = Report['tables'][number]['rows'][number];

const columnsOf = (headers: string[]): Column<Row>[] => [
  { header: 'Name', className: 'w-52 min-w-32', cell: ({ name }) => name },
  ...headers.map((header, index) => ({
    header,
    cell: ({ figures }: Row) => figures[index] && <FigureCell figure={figures[index]} />,
  })),
];

export function ReportView({ experiment, onOpen }: { experiment: Experiment; onOpen: (trial: number) => void }) {
  const { conclusions, tables, lists } = experiment.report;
  return (
    <>
      {conclusions.length > 0 && (
        <Notice tone={experiment.scripted ? 'violet' : 'accent'}>{conclusions.join('\n')}</Notice>
      )}
      {tables.map(({ title, note, columns, rows }) => (
        <Section key={title} title={title} description={note}>
          <Table label={title} columns={columnsOf(columns)} rows={rows} rowKey={({ name }) => name} />
        </Section>
      ))}
      {lists.length > 0 && (
        <Section title="Trials behind the figures" description="Open one to read what was asked and answered.">
          {lists.map(({ title, trials }) => (
            <Disclosure key={title} summary={`${title} (${trials.length})`} startOpen={trials.length <= OPEN_UP_TO}>
              <div className="flex flex-wrap gap-1.5">
                {trials.map(({ number, name }) => (
                  <Button key={number} className="max-w-full" onClick={() => onOpen(number)}>
                    <span className="truncate">{name}</span>
                  </Button>
                ))}
              </div>
            </Disclosure>
          ))}
        </Section>
      )}
    </>
  );
}
