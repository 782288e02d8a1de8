import type { GateFailure, GateReport, TestCounts } from '../evidence.ts';
import type { TurnFailure } from '../metering.ts';
import type { Role, Subject } from '../roles.ts';
import type { ResolvedSettings } from '../settings.ts';
import type { Submission, SubmittedFinding } from '../submissions.ts';
import type { Base, Change, CheckerOutcome, Phase, PullRequest } from './state.ts';

export type Step =
  | { kind: 'prepare' }
  | { kind: 'plan' }
  | { kind: 'design'; round: number }
  | { kind: 'review'; subject: Subject; round: number; lens: string }
  | { kind: 'code'; round: number; candidate: string | null }
  | { kind: 'checker' }
  | { kind: 'gates'; round: number; candidate: string | null }
  | { kind: 'verify' }
  | { kind: 'publish' }
  | { kind: 'update' };

export type StepKind = Step['kind'];
export type StepOf<K extends StepKind> = Extract<Step, { kind: K }>;

export interface StepResults {
  prepare: ResolvedSettings & { base: Base };
  /** `changes` describes the files that the plan marks for change; it picks the lane. */
  plan: Submission<'planner'> & { changes: { sourceFiles: number; protected: boolean } };
  design: Submission<'designer'>;
  /** `unseen` are the changed files whose diff this reviewer was never shown in full. */
  review: { findings: SubmittedFinding[]; unseen: string[] };
  code: Submission<'coder'> & { change: Change };
  checker: { outcome: CheckerOutcome };
  gates: { commit: string; report: GateReport };
  /** `report` is the whole suite's, when the gates ran only the quick command. */
  verify: { report: GateReport | null; hidden: { counts: TestCounts | null; failures: GateFailure[] } | null };
  /** Null when the branch holds commits that the change is not built on. */
  publish: { pullRequest: PullRequest | null };
  update: { baseCommit: string; parents: string[]; change: Change; conflicts: GateFailure[] };
}

export type FinishedStep = { [K in StepKind]: StepOf<K> & { result: StepResults[K] } }[StepKind];

export type StepFailure = TurnFailure | { kind: 'crashed'; detail: string };

/** At most one step with a given key is under way for a ticket. */
export const stepKey = (step: Step): string => [step.kind, lensOf(step)].filter(Boolean).join('/');

export function lensOf(step: Step): string | null {
  if (step.kind === 'review') return step.lens;
  return 'candidate' in step ? step.candidate : null;
}

export const roundOf = (step: Step): number => ('round' in step ? step.round : 1);

/** Null for a step that calls no model. */
export function roleOf(step: Step): Role | null {
  if (step.kind === 'review') return `${step.subject}-reviewer`;
  const roles: Partial<Record<StepKind, Role>> = {
    plan: 'planner',
    design: 'designer',
    code: 'coder',
    checker: 'checker',
  };
  return roles[step.kind] ?? null;
}

/** The phase that a step's time and cost count towards. */
export function phaseOf(step: Step): Phase {
  if (step.kind === 'review') return `${step.subject}_review`;
  if (step.kind === 'checker') return 'code';
  return lensOf(step) ? 'candidates' : step.kind;
}
