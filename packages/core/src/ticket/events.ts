import type { GateFailure, GateReport } from '../evidence.ts';
import type { Ruling, Verdict, VerdictFinding } from '../findings.ts';
import type { Subject } from '../roles.ts';
import type { Design, FindingResponse } from '../submissions.ts';
import type { Action, Escalation, Stop } from './escalation.ts';
import type { Change, ChangeRequest, CheckerOutcome, Lane, PullRequest, TicketState } from './state.ts';
import type { Step, StepFailure, StepResults } from './steps.ts';

export const EVENT_VERSION = 1;

/** `doubt` is set when the author asked a question or found nothing to do. */
interface Authored {
  responses: FindingResponse[];
  doubt: Stop | null;
}

export interface Resolved {
  type: 'escalation_resolved';
  reason: Escalation['reason'];
  action: Action;
  note: string;
  rulings: Ruling[];
  amendments: TicketState['amendments'];
  design?: string;
  budgetUsd?: number;
}

export type TicketEvent =
  | { type: 'ticket_queued' }
  | { type: 'ticket_started' }
  | { type: 'ticket_paused' }
  | { type: 'ticket_resumed' }
  | { type: 'ticket_cancelled' }
  | { type: 'ticket_merged' }
  | { type: 'ticket_closed'; why: 'rejected' | 'no_change' }
  | { type: 'step_dispatched'; step: Step }
  | { type: 'step_ended'; step: Step }
  | { type: 'step_failed'; step: Step; failure: StepFailure; stop: Stop | null; unfinished?: string }
  | ({ type: 'prepared' } & StepResults['prepare'])
  | ({ type: 'plan_submitted'; design: Design; lane: Lane } & Authored)
  | ({ type: 'design_submitted'; round: number; design: Design } & Authored)
  | ({ type: 'review_submitted'; subject: Subject; round: number; lens: string } & StepResults['review'])
  | ({ type: 'verdict_reached'; subject: Subject; round: number } & Verdict)
  | ({ type: 'code_submitted'; round: number; candidate: string | null; change: Change; summary: string } & Authored)
  | { type: 'checker_submitted'; outcome: CheckerOutcome }
  | {
      type: 'tests_run';
      round: number;
      candidate: string | null;
      commit: string;
      report: GateReport;
      failing_tests: string[];
    }
  | { type: 'candidates_started'; round: number; names: string[] }
  /** A null candidate means that the earlier attempt is still the best. */
  | { type: 'candidate_chosen'; candidate: string | null; passed: boolean }
  | ({ type: 'verified' } & StepResults['verify'])
  /** `by` names whatever had passed a change that then proved wrong: gates, checker, or a reviewer's lens. */
  | { type: 'false_accept'; by: string[]; shownBy: 'hidden_tests' | 'rejected_pull_request' }
  | { type: 'escalated'; escalation: Escalation }
  | Resolved
  | { type: 'published'; pullRequest: PullRequest }
  | { type: 'branch_moved' }
  | { type: 'changes_requested'; request: ChangeRequest }
  | { type: 'rework_started'; round: number; findings: VerdictFinding[] }
  | { type: 'branch_updated'; baseCommit: string; parents: string[]; change: Change; conflicts: GateFailure[] };

export type EventOf<T extends TicketEvent['type']> = Extract<TicketEvent, { type: T }>;
