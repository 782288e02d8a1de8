import type { Health } from '@capstan/core/health/report';
import { bytes, compact } from '@/format/quantity';
import { label } from '@/format/words';
import { Section } from '@/ui/page';
import { Table, type Column } from '@/ui/table';

export function Growth({ health }: { health: Health }) {
  const rows = [
    { name: 'Design', rounds: health.designBytes, format: (size: number) => bytes(Math.round(size)) },
    ...health.promptTokens.map(({ role, rounds }) => ({
      name: `${label(role)}'s prompt`,
      rounds,
      format: (tokens: number) => `${compact(tokens)} tokens`,
    })),
  ].filter(({ rounds }) => rounds.length > 0);
  if (rows.length === 0) return null;

  const lastRound = Math.max(...rows.flatMap(({ rounds }) => rounds.map(({ round }) => round)));
  const roundColumn = (round: number): Column<(typeof rows)[number]> => ({
    header: `Round ${round}`,
    numeric: true,
    cell: ({ rounds, format }) => {
      const size = rounds.find((other) => other.round === round);
      return (
        size && (
          <>
            {format(size.median)} <span className="text-xs text-muted">({size.of})</span>
          </>
        )
      );
    },
  });
  return (
    <Section title="Growth" description="Median size by round, with the sample in brackets. Prompts should stay level.">
      <Table
        label="Growth"
        rows={rows}
        rowKey={({ name }) => name}
        columns={[
          { header: 'Size of', className: 'whitespace-nowrap', cell: ({ name }) => name },
          ...Array.from({ length: lastRound }, (_, i) => roundColumn(i + 1)),
        ]}
      />
    </Section>
  );
}
