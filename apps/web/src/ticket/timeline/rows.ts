import type { Round, TicketStep } from '@capstan/api/contract/timeline';
import { label } from '../../format/words.ts';

/** `key` names the row in the URL. */
export type StepRow = { kind: 'step'; key: string; step: TicketStep };
export type RoundRow = { kind: 'round'; key: string; round: Round; steps: StepRow[] };
export type Row = StepRow | RoundRow;

export const roundKey = ({ subject, number }: Pick<Round, 'subject' | 'number'>) => `${subject}-${number}`;

export const roundName = ({ subject, number }: Round) => (subject === 'plan' ? 'Plan' : `${label(subject)} ${number}`);

export function stepName({ role, kind, lens }: TicketStep): string {
  const name = role?.endsWith('reviewer') ? 'Reviewer' : label(role ?? kind);
  return lens ? `${name} · ${lens}` : name;
}

/** Rounds with their steps, and the steps that belong to no round, in the order that they began. */
export function rowsOf(rounds: Round[], steps: TicketStep[]): Row[] {
  const byKey = new Map<string, RoundRow>(
    rounds.map((round) => [roundKey(round), { kind: 'round', key: roundKey(round), round, steps: [] }]),
  );
  const rows = new Set<Row>();
  for (const step of steps) {
    const row: StepRow = { kind: 'step', key: `step-${step.id}`, step };
    const parent = step.subject && byKey.get(roundKey({ subject: step.subject, number: step.round }));
    parent?.steps.push(row);
    rows.add(parent ?? row);
  }
  // Rounds and steps are fetched apart, so a new round may be here before its first step.
  return [...new Set([...rows, ...byKey.values()])];
}

export const stepsOf = (row: Row): TicketStep[] =>
  row.kind === 'round' ? row.steps.map(({ step }) => step) : [row.step];

export const isUnderWay = ({ status }: TicketStep) => status === 'queued' || status === 'running';
