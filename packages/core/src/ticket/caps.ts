import { afterGateFailure } from '../retry.ts';
import type { Stop } from './escalation.ts';
import type { TicketState } from './state.ts';
import { roleOf, stepKey, type Step, type StepFailure } from './steps.ts';

/** What `continue` adds. Enough that no cap fires again on the very next round. */
export const EXTENSION = { designRounds: 3, authorTurns: 4 };

/** Asked before every author turn. A cap has no exemptions; of two that fire together, the first here wins. */
export function capReached(state: TicketState): Stop | null {
  const { phase, limits, settings } = state;
  const outOfTurns = state.authorTurns >= limits.authorTurns;
  if (phase === 'design' && state.designStreak >= settings.caps.designStreak) {
    return { reason: 'design_streak', summary: `Reviewers sent the design back ${state.designStreak} times in a row.` };
  }
  if (phase === 'design' && state.designLoop.round >= limits.designRounds) {
    return {
      reason: 'design_ceiling',
      summary: `The design has had ${state.designLoop.round} rounds and needs another.`,
    };
  }
  const failing = phase === 'code' ? gateAdvice(state) : 'retry';
  if (failing === 'give_up' || (failing === 'candidates' && outOfTurns)) {
    const tried = state.candidatesTried ? ', and no fresh candidate passed' : '';
    const summary = `The gates failed ${state.gateStreak.length} times in a row${tried}.`;
    return { reason: 'tests_failing', summary, failures: state.failures };
  }
  if (outOfTurns) {
    const summary = `The ticket has used all ${limits.authorTurns} of its author turns and needs another.`;
    return { reason: 'turn_budget', summary, failures: state.failures };
  }
  return null;
}

export const gateAdvice = (state: TicketState) =>
  afterGateFailure(state.gateStreak, state.candidatesTried, state.settings.caps);

/** Null when the step should simply be dispatched again. */
export function stopAfterFailure(state: TicketState, step: Step, failure: StepFailure): Stop | null {
  const who = roleOf(step) ?? `${step.kind} step`;
  const dispatches = (state.failedDispatches[stepKey(step)] ?? 0) + 1;
  const mayRedispatch = dispatches < state.settings.caps.dispatches;
  if (failure.kind === 'budget') return budgetStop(failure);
  const { detail } = failure;
  switch (failure.kind) {
    case 'invalid_output':
      if (mayRedispatch) return null;
      return {
        reason: 'invalid_output',
        summary: `The ${who} gave no valid result in ${dispatches} dispatches.`,
        detail,
      };
    case 'repeating':
      if (mayRedispatch) return null;
      return {
        reason: 'no_progress',
        summary: `The ${who} kept repeating one call, and has had ${dispatches} dispatches.`,
        detail,
      };
    case 'turn_limit':
      return { reason: 'no_progress', summary: `The ${who} reached the limit of one turn without finishing.`, detail };
    case 'provider':
      return {
        reason: 'provider',
        summary: firstLine(detail),
        detail,
        ...(failure.shared && { shared: failure.shared }),
      };
    case 'setup':
      return { reason: 'setup', summary: firstLine(detail), detail };
    case 'crashed':
      return { reason: 'crashed', summary: `The ${who} was lost each time a worker took it up.`, detail };
  }
}

function budgetStop({ budget }: Extract<StepFailure, { kind: 'budget' }>): Stop {
  const tooLittle = `of $${budget.limitUsd.toFixed(2)} has too little left for another call.`;
  if (!('month' in budget)) return { reason: 'budget', summary: `The ticket's budget ${tooLittle}`, budget };
  const owner = budget.scope === 'repository' ? budget.repositoryId : 'installation';
  return {
    reason: 'budget',
    summary: `The ${budget.scope}'s budget for ${budget.month} ${tooLittle}`,
    budget,
    shared: `budget/${owner}/${budget.month}`,
  };
}

const firstLine = (text: string) => text.split('\n', 1).join('');
