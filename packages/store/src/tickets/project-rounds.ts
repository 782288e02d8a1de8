import type { EventOf, Subject, TicketState, VerdictFinding } from '@capstan/core';
import type { Prisma } from '../generated/client.ts';
import { toJson } from '../json.ts';
import type { Db } from '../store.ts';
import type { Transition } from './apply.ts';

type RoundColumns = Omit<Prisma.RoundCreateManyInput, 'ticketId' | 'subject' | 'number'>;
type RoundChange = [subject: Subject | 'plan', number: number, columns: RoundColumns];

/** Keeps the rounds and findings that pages read in step with the events. */
export async function projectRounds(tx: Db, ticketId: number, transitions: Transition[]): Promise<void> {
  for (const transition of transitions) {
    const change = roundChange(transition);
    if (change) {
      const [subject, number, columns] = change;
      const key = { ticketId, subject, number };
      await tx.round.upsert({
        where: { ticketId_subject_number: key },
        create: { ...key, ...columns },
        update: { number, ...columns },
        select: { number: true },
      });
    }
    const { event } = transition;
    if (event.type === 'verdict_reached') await addFindings(tx, ticketId, event.subject, event.round, event.findings);
    if (event.type === 'rework_started') await addFindings(tx, ticketId, 'code', event.round, event.findings);
  }
}

function roundChange({ event, after }: Transition): RoundChange | null {
  switch (event.type) {
    case 'step_dispatched': {
      const { step } = event;
      if (step.kind === 'plan') return ['plan', 1, { endedAt: null }];
      return step.kind === 'design' || step.kind === 'code' ? [step.kind, step.round, {}] : null;
    }
    case 'plan_submitted':
      return ['plan', 1, { document: event.design.document, endedAt: new Date() }];
    case 'design_submitted':
      return ['design', event.round, { document: event.design.document, ...(event.doubt && { endedAt: new Date() }) }];
    case 'verdict_reached':
      return [event.subject, event.round, verdictColumns(event)];
    case 'code_submitted':
    case 'tests_run':
      return event.candidate ? null : attemptChange(after);
    case 'candidate_chosen':
    case 'verified':
      return attemptChange(after);
    default:
      return null;
  }
}

function verdictColumns({ decision, findings, resolved }: EventOf<'verdict_reached'>): RoundColumns {
  const blockers = findings.filter(({ blocking }) => blocking);
  const newCount = blockers.filter(({ history }) => history === 'new').length;
  return {
    verdict: decision,
    newCount,
    repeatedCount: blockers.length - newCount,
    resolvedCount: resolved.length,
    endedAt: new Date(),
  };
}

function attemptChange({ attempt, codeLoop, phase }: TicketState): RoundChange | null {
  if (!attempt) return null;
  const { gates, change, summary } = attempt;
  const sentBack = phase === 'code';
  const columns = {
    document: summary,
    commit: gates?.commit ?? change.commit,
    ...(gates && { gates: toJson(gates.report) }),
    ...(sentBack && { verdict: gates && 'gates_failed', endedAt: new Date() }),
  };
  return ['code', codeLoop.round, columns];
}

async function addFindings(tx: Db, ticketId: number, subject: Subject, round: number, findings: VerdictFinding[]) {
  if (findings.length === 0) return;
  await tx.finding.createMany({
    data: findings.map((finding) => ({ ticketId, subject, round, ...finding })),
    skipDuplicates: true,
  });
}
