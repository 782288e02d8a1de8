import { failingTests } from '../evidence.ts';
import type { Submission } from '../submissions.ts';
import type { Stop } from './escalation.ts';
import type { TicketEvent } from './events.ts';
import type { Lane, TicketState } from './state.ts';
import type { FinishedStep, StepResults } from './steps.ts';

const QUICK_LANE_SOURCE_FILES = 2;

/** The facts that a finished step adds to its ticket. */
export function eventsOfStep(state: TicketState, step: FinishedStep): TicketEvent[] {
  switch (step.kind) {
    case 'prepare':
      return [{ type: 'prepared', ...step.result }];
    case 'plan': {
      const { changes, ...plan } = step.result;
      return [{ type: 'plan_submitted', lane: laneFor(state, changes), ...designed('planner', plan) }];
    }
    case 'design':
      return [{ type: 'design_submitted', round: step.round, ...designed('designer', step.result) }];
    case 'review':
      return [{ type: 'review_submitted', subject: step.subject, round: step.round, lens: step.lens, ...step.result }];
    case 'code': {
      const { round, candidate, result } = step;
      const { change, summary, questions, responses = [] } = result;
      // A candidate that changes nothing has merely lost to the others.
      const noChange = candidate ? undefined : result.noChange || (change.empty ? summary : undefined);
      const doubt = doubtOf('coder', { questions, noChange });
      return [{ type: 'code_submitted', round, candidate, change, summary, responses, doubt }];
    }
    case 'checker':
      return [{ type: 'checker_submitted', ...step.result }];
    case 'gates': {
      const { round, candidate, result } = step;
      return [{ type: 'tests_run', round, candidate, ...result, failing_tests: failingTests(result.report.failures) }];
    }
    case 'verify': {
      const verified: TicketEvent = { type: 'verified', ...step.result };
      return step.result.hidden?.failures.length ? [verified, falseAccept(state, 'hidden_tests')] : [verified];
    }
    case 'publish': {
      const { pullRequest } = step.result;
      return [pullRequest ? { type: 'published', pullRequest } : { type: 'branch_moved' }];
    }
    case 'update':
      return [{ type: 'branch_updated', ...step.result }];
  }
}

export function falseAccept(state: TicketState, shownBy: 'hidden_tests' | 'rejected_pull_request'): TicketEvent {
  const checker = state.checker?.kind === 'usable' ? ['checker'] : [];
  return { type: 'false_accept', shownBy, by: ['gates', ...checker, ...state.settings.reviewers] };
}

function laneFor({ settings }: TicketState, changes: StepResults['plan']['changes']): Lane {
  if (settings.lane !== 'auto') return settings.lane;
  return changes.sourceFiles <= QUICK_LANE_SOURCE_FILES && !changes.protected ? 'quick' : 'full';
}

function designed(author: string, { questions, noChange, responses = [], ...design }: Submission<'designer'>) {
  return { design, responses, doubt: doubtOf(author, { questions, noChange }) };
}

function doubtOf(
  author: string,
  { questions, noChange }: Pick<Submission<'coder'>, 'questions' | 'noChange'>,
): Stop | null {
  const [first] = questions ?? [];
  if (first) return { reason: 'question', summary: `The ${author} asks: ${first.question}`, questions };
  return noChange ? { reason: 'no_change', summary: `The ${author} found nothing to change.`, detail: noChange } : null;
}
