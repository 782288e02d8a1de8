import { mergeReviews } from '../findings.ts';
import { stopAfterFailure } from './caps.ts';
import type { Resolution } from './escalation.ts';
import type { TicketEvent } from './events.ts';
import { evolve } from './evolve.ts';
import { inboxItem } from './inbox-item.ts';
import { nextMove } from './next-move.ts';
import { faultIn, resolutionEvents } from './resolve.ts';
import { hasEnded, type ChangeRequest, type TicketState } from './state.ts';
import { eventsOfStep, falseAccept } from './step-results.ts';
import { stepKey, type FinishedStep, type Step, type StepFailure } from './steps.ts';

export type Command =
  /** From a draft, or again after a cancel. */
  | { type: 'queue' }
  /** There is room for the ticket to run. */
  | { type: 'start' }
  | { type: 'pause' }
  | { type: 'resume' }
  | { type: 'cancel' }
  | { type: 'resolve'; resolution: Resolution }
  /** The month has turned, or its budget was raised. */
  | { type: 'renew_budget' }
  | { type: 'finish_step'; step: FinishedStep }
  /** `unfinished` is a commit of what a coder had done so far. */
  | { type: 'fail_step'; step: Step; failure: StepFailure; unfinished?: string }
  | { type: 'request_changes'; requests: ChangeRequest[] }
  | { type: 'mark_merged' }
  | { type: 'mark_closed' };

export interface Refusal {
  kind: 'refused';
  /** A conflict is a sound command that came at the wrong time. */
  why: 'conflict' | 'invalid';
  message: string;
}

export type Decision = { kind: 'accepted'; events: TicketEvent[]; state: TicketState } | Refusal;

/** The events that a command causes, up to the next steps to dispatch or the next wait. */
export function decide(before: TicketState, command: Command): Decision {
  const reaction = react(before, command);
  if (!Array.isArray(reaction)) return reaction;
  const events: TicketEvent[] = [];
  let state = before;
  for (let next = reaction; next.length > 0; next = advance(state)) {
    events.push(...next);
    state = next.reduce(evolve, state);
  }
  return { kind: 'accepted', events, state };
}

const conflict = (message: string): Refusal => ({ kind: 'refused', why: 'conflict', message });

function react(state: TicketState, command: Command): TicketEvent[] | Refusal {
  const { status, escalation } = state;
  const notNow = conflict(`The ticket's status is ${status}.`);
  if (command.type === 'queue') {
    if (status !== 'draft' && status !== 'cancelled') return notNow;
    return [
      state.phase === 'follow' && state.pullRequest
        ? { type: 'published', pullRequest: state.pullRequest }
        : { type: 'ticket_queued' },
    ];
  }
  if (hasEnded(status)) return notNow;

  switch (command.type) {
    case 'start':
      return status === 'queued' && !state.paused ? [{ type: 'ticket_started' }] : notNow;
    case 'pause':
      return state.paused ? [] : [{ type: 'ticket_paused' }];
    case 'resume':
      return state.paused ? [{ type: 'ticket_resumed' }] : [];
    case 'cancel':
      return escalation ? resolutionEvents(state, escalation, { action: 'cancel' }) : [{ type: 'ticket_cancelled' }];
    case 'resolve': {
      if (!escalation) return conflict('The ticket is not waiting for a decision.');
      const fault = faultIn(command.resolution, escalation);
      return fault
        ? { kind: 'refused', why: 'invalid', message: fault }
        : resolutionEvents(state, escalation, command.resolution);
    }
    case 'renew_budget':
      if (!escalation?.budget || !escalation.shared) return conflict('The ticket is not waiting on a monthly budget.');
      return resolutionEvents(state, escalation, { action: 'raise_budget' });
    case 'finish_step':
    case 'fail_step':
      return state.active.includes(stepKey(command.step))
        ? stepOver(state, command)
        : conflict('That step is not under way.');
    case 'request_changes':
      if (!state.pullRequest) return conflict('The ticket has no pull request yet.');
      return command.requests
        .filter(({ key }) => !state.requestKeys.includes(key))
        .map((request) => ({ type: 'changes_requested', request }));
    case 'mark_merged':
      return state.pullRequest ? [{ type: 'ticket_merged' }] : notNow;
    case 'mark_closed':
      return state.pullRequest
        ? [falseAccept(state, 'rejected_pull_request'), { type: 'ticket_closed', why: 'rejected' }]
        : notNow;
  }
}

function stepOver(state: TicketState, command: Extract<Command, { step: unknown }>): TicketEvent[] {
  if (command.type === 'fail_step') {
    const { type: _, ...failed } = command;
    return [{ type: 'step_failed', ...failed, stop: stopAfterFailure(state, failed.step, failed.failure) }];
  }
  const { result: _, ...step } = command.step;
  return [{ type: 'step_ended', step }, ...eventsOfStep(state, command.step)];
}

function advance(state: TicketState): TicketEvent[] {
  if (state.status === 'pr_open' && state.requests.length > 0) return [startRework(state)];
  if (state.status !== 'running') return [];

  const idle = state.active.length === 0;
  const move = nextMove(state);
  if (move.kind === 'record') return [move.event];
  if (move.kind === 'stop') return idle ? [{ type: 'escalated', escalation: inboxItem(state, move.stop) }] : [];
  if (state.paused) return idle ? [{ type: 'ticket_queued' }] : [];
  return move.steps
    .filter((step) => !state.active.includes(stepKey(step)))
    .map((step) => ({ type: 'step_dispatched', step }));
}

function startRework({ requests, codeLoop }: TicketState): TicketEvent {
  const from = (source: ChangeRequest['source']) => requests.flatMap((r) => (r.source === source ? r.findings : []));
  // Earlier rulings bind fresh reviewers, not the people and checks that a pull request answers to.
  const { findings } = mergeReviews('code', { ci: from('ci'), review: from('review') }, codeLoop, []);
  return { type: 'rework_started', round: codeLoop.round, findings };
}
