import { z } from 'zod';
import type { GateFailure } from '../evidence.ts';
import type { Finding } from '../findings.ts';
import type { SpentBudget } from '../metering.ts';
import { usdSchema } from '../settings.ts';
import { designDocument, type Question } from '../submissions.ts';
import type { Concern } from './approval.ts';

export const ACTIONS = [
  'continue',
  'accept',
  'raise_budget',
  'answer',
  'approve',
  'reject',
  'retry',
  'cancel',
] as const;
export type Action = (typeof ACTIONS)[number];

/** Besides `cancel`, which every escalation allows. */
const ACTIONS_BY_REASON = {
  design_streak: ['continue', 'accept'],
  design_ceiling: ['continue', 'accept'],
  tests_failing: ['continue', 'accept'],
  turn_budget: ['continue', 'accept'],
  hidden_tests: ['continue', 'accept'],
  budget: ['raise_budget'],
  question: ['answer'],
  approval: ['approve', 'reject'],
  no_change: ['approve', 'reject'],
  invalid_output: ['retry'],
  no_progress: ['retry'],
  provider: ['retry'],
  setup: ['retry'],
  crashed: ['retry'],
} satisfies Record<string, Action[]>;

export type Reason = keyof typeof ACTIONS_BY_REASON;
export const REASONS = Object.keys(ACTIONS_BY_REASON) as [Reason, ...Reason[]];
export const actionsFor = (reason: Reason): Action[] => [...ACTIONS_BY_REASON[reason], 'cancel'];

export interface Stop {
  reason: Reason;
  /** One sentence: what stopped, and why. */
  summary: string;
  detail?: string;
  /** Tickets that stop with the same key wait behind one inbox item. */
  shared?: string;
  budget?: SpentBudget;
  questions?: Question[];
  concerns?: Concern[];
  failures?: GateFailure[];
}

export interface Escalation extends Stop {
  /** The open blockers. */
  findings: Finding[];
  actions: { action: Action; effect: string }[];
}

const note = z.string().trim().max(4000);

export const resolutionSchema = z.strictObject({
  action: z.enum(ACTIONS),
  /** Guidance for every later turn. With `answer`, the answer in a person's own words. */
  note: note.optional(),
  rulings: z
    .array(
      z.strictObject({ finding: z.string(), decision: z.enum(['waive', 'uphold', 'defer']), note: note.optional() }),
    )
    .max(500)
    .optional(),
  /** Replaces the design's document. */
  design: designDocument.optional(),
  /** The new total. */
  budgetUsd: usdSchema.optional(),
  /** For each question in order, the chosen reading, from 1. Null leaves that question to the note. */
  readings: z.array(z.number().int().min(1).nullable()).max(5).optional(),
});

export type Resolution = z.infer<typeof resolutionSchema>;
