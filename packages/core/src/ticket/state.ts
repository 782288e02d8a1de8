import type { BaseSummary, ChangeFacts, GateFailure, GateReport } from '../evidence.ts';
import type { Finding, FindingMemory, Reviews, Ruling } from '../findings.ts';
import type { GateStreak } from '../retry.ts';
import { DEFAULT_SETTINGS, type ResolvedSettings, type Settings } from '../settings.ts';
import type { Design, Question, SubmittedFinding } from '../submissions.ts';
import type { Escalation, Stop } from './escalation.ts';

export const STATUSES = ['draft', 'queued', 'running', 'waiting', 'pr_open', 'merged', 'closed', 'cancelled'] as const;
export type Status = (typeof STATUSES)[number];

export const PHASES = [
  'prepare',
  'plan',
  'design',
  'design_review',
  'design_approval',
  'code',
  'gates',
  'candidates',
  'code_review',
  'verify',
  'publish',
  'follow',
  'update',
] as const;
export type Phase = (typeof PHASES)[number];

export type Lane = 'full' | 'quick';

export interface Base extends BaseSummary {
  branch: string;
  commit: string;
}

/** All unpublished work is one commit on top of the ticket's `parents`, without the checker's tests. */
export interface Change {
  commit: string;
  tree: string;
  /** It adds nothing to its parent. */
  empty: boolean;
  facts: ChangeFacts;
}

export interface Attempt {
  change: Change;
  summary: string;
  /** `commit` is the change joined with the checker's tests: what is reviewed and published. */
  gates: { commit: string; report: GateReport } | null;
}

export interface CheckerTests {
  /** The base with these files added. */
  commit: string;
  files: string[];
  command: string;
}

export type CheckerOutcome =
  | { kind: 'usable'; summary: string; tests: CheckerTests; sameFamily: boolean }
  | { kind: 'unusable'; summary: string; why: string };

export interface ReviewLoop extends FindingMemory {
  round: number;
  /** This round's, by lens. */
  reviews: Reviews;
  /** Findings that do not block. They go in the pull request. */
  remarks: Finding[];
}

export interface PullRequest {
  /** Null for a plain git repository, where the branch is the pull request. */
  url: string | null;
  number: number | null;
  commit: string;
}

/** Work asked for after the pull request opened. `key` makes a repeated delivery harmless. */
export interface ChangeRequest {
  key: string;
  source: 'ci' | 'review' | 'conflict';
  findings: SubmittedFinding[];
}

export interface TicketState {
  status: Status;
  paused: boolean;
  phase: Phase;
  /** Keys of the steps that are under way. */
  active: string[];
  /** Dispatches that ended with no result, by step key. */
  failedDispatches: Record<string, number>;
  /** Becomes an escalation once the steps under way have ended, so a waiting ticket spends nothing. */
  stop: Stop | null;
  escalation: Escalation | null;

  settings: Settings;
  sources: ResolvedSettings['sources'];
  base: Base | null;
  /** The caps that people can raise. */
  limits: { designRounds: number; authorTurns: number; budgetUsd: number };
  authorTurns: number;

  lane: Lane | null;
  design: Design | null;
  designLoop: ReviewLoop;
  designStreak: number;

  parents: string[];
  /** Where the first coder and every candidate starts: the base, or the pull request's branch. */
  origin: string | null;
  /** Where the next coder starts: the last attempt, or a turn's unfinished work. */
  head: string | null;
  attempt: Attempt | null;
  /** By name; null until that coder has submitted. */
  candidates: Record<string, Attempt | null>;
  candidatesTried: boolean;
  checker: CheckerOutcome | null;
  /** What the next coder must mend. */
  failures: GateFailure[];
  gateStreak: GateStreak;
  codeLoop: ReviewLoop;
  reviewOwed: boolean;
  /** Changed files that no reviewer of the last round saw. */
  unseen: string[];
  hiddenTests: 'none' | 'passed' | 'failed' | 'accepted';

  rulings: Ruling[];
  guidance: string[];
  amendments: { question: Question['question']; answer: string }[];
  /** Gate failures that a person accepted, by name. */
  excused: string[];
  /** Keys of the concerns that a person approved. */
  approved: string[];

  pullRequest: PullRequest | null;
  requests: ChangeRequest[];
  requestKeys: string[];
  /** The base moved on and must be merged in. */
  mergeBase: boolean;
}

const NEW_LOOP: ReviewLoop = { round: 0, reviews: {}, blockers: [], known: {}, remarks: [] };

export const limitsOf = ({ caps, budget }: Settings): TicketState['limits'] => ({
  designRounds: caps.designCeiling,
  authorTurns: caps.authorTurns,
  budgetUsd: budget,
});

export const NEW_TICKET: TicketState = {
  status: 'draft',
  paused: false,
  phase: 'prepare',
  active: [],
  failedDispatches: {},
  stop: null,
  escalation: null,
  settings: DEFAULT_SETTINGS,
  sources: {},
  base: null,
  limits: limitsOf(DEFAULT_SETTINGS),
  authorTurns: 0,
  lane: null,
  design: null,
  designLoop: NEW_LOOP,
  designStreak: 0,
  parents: [],
  origin: null,
  head: null,
  attempt: null,
  candidates: {},
  candidatesTried: false,
  checker: null,
  failures: [],
  gateStreak: [],
  codeLoop: NEW_LOOP,
  reviewOwed: false,
  unseen: [],
  hiddenTests: 'none',
  rulings: [],
  guidance: [],
  amendments: [],
  excused: [],
  approved: [],
  pullRequest: null,
  requests: [],
  requestKeys: [],
  mergeBase: false,
};

export const hasEnded = (status: Status): boolean => ['merged', 'closed', 'cancelled'].includes(status);

export const isDesigning = (phase: Phase): boolean => PHASES.indexOf(phase) < PHASES.indexOf('code');

/** The failures of a report that no person has accepted. A secret cannot be accepted. */
export const unexcused = (state: TicketState, failures: GateFailure[]): GateFailure[] =>
  failures.filter(({ gate, name }) => gate === 'secrets' || gate === 'conflicts' || !state.excused.includes(name));
