import { evolve, unexcused, type GateFailure, type StepFailure, type StepResults } from '@capstan/core';
import { TRY_AGAIN } from '@capstan/lab/experiments/questions';
import type { Result } from '@capstan/lab/experiments/results';
import type { SpecOf } from '@capstan/lab/experiments/spec';
import { loadTicket } from '@capstan/store';
import { stateAfter, type PastFailure } from '@capstan/store/lab/past-failures';
import { loadTrialInput } from '@capstan/store/lab/work';
import { SetupError } from '@capstan/workspace';
import { openSite } from '../site.ts';
import { code } from '../steps/code.ts';
import { restoreCommits } from '../steps/commits.ts';
import { recorded, type Failed, type StepContext } from '../steps/context.ts';
import { gates } from '../steps/gates.ts';
import { Halted, paidOnce, type TrialContext } from './context.ts';

const NO_FEEDBACK: GateFailure[] = [
  { gate: 'tests', name: 'gates', isTest: false, location: null, detail: TRY_AGAIN, emptySignal: true },
];

/** A turn that ends in any other way has had its chance, and has not mended the failure. */
const NOT_THE_CODERS: StepFailure['kind'][] = ['budget', 'provider', 'setup'];

/** Gives a ticket's past failure to two fresh coders, through the ticket's own steps. The ticket is left as it is. */
export async function replayTrial(context: TrialContext, { model }: SpecOf<'replay'>): Promise<Result> {
  const { store, signal } = context;
  const failure = (await loadTrialInput(store, context.trial)) as PastFailure;
  const [ticket, then] = await Promise.all([loadTicket(store, failure.ticketId), stateAfter(store, failure)]);
  const { settings, failures } = then;
  if (failures.length === 0) return { kind: 'skipped', why: 'A person had already accepted these failures.' };

  const state = model ? { ...then, settings: { ...settings, models: { ...settings.models, coder: model } } } : then;
  const past = { ...context, ...(await openSite(context, ticket.repository, signal)), ticket, state };
  try {
    await restoreCommits(past, recorded(state.head, 'attempt'));
  } catch (error) {
    if (error instanceof SetupError) return { kind: 'skipped', why: error.message };
    throw error;
  }
  return {
    kind: 'replay',
    ticketId: String(ticket.id),
    control: await mends(past, 'control', NO_FEEDBACK),
    feedback: await mends(past, 'feedback', failures),
    signal: { given: failures.length, empty: failures.filter(({ emptySignal }) => emptySignal).length },
  };
}

async function mends(past: TrialContext & StepContext, stage: 'control' | 'feedback', failures: GateFailure[]) {
  const { state, experiment } = past;
  const turn = { round: state.codeLoop.round + 1, candidate: null };
  const account = { owner: { experimentId: experiment.id }, phase: stage };
  const text = failures.map(({ name, detail }) => `${name}\n${detail}`).join('\n\n');

  const reply = await paidOnce(past, { stage, round: turn.round, text }, async () => {
    const outcome = await code({ ...past, account, state: { ...state, failures } }, { kind: 'code', ...turn });
    if ('failure' in outcome && NOT_THE_CODERS.includes(outcome.failure.kind)) throw new Halted(outcome.failure);
    return JSON.stringify(outcome, null, 2);
  });
  const outcome = JSON.parse(reply) as StepResults['code'] | Failed;
  if ('failure' in outcome) return false;

  const { change, summary } = outcome;
  const after = evolve(state, { type: 'code_submitted', ...turn, change, summary, responses: [], doubt: null });
  const gated = await gates({ ...past, state: after }, { kind: 'gates', ...turn });
  if ('failure' in gated) throw new Halted(gated.failure);
  // Removing the failing test, or the whole change, mends nothing.
  const missedBefore = state.attempt?.gates?.report.missing ?? [];
  const keptTests = gated.report.missing.every((name) => missedBefore.includes(name));
  return keptTests && !change.empty && unexcused(state, gated.report.failures).length === 0;
}
