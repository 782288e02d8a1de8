import { EFFORTS } from '@capstan/core';
import { z } from 'zod';

export const EXPERIMENT_KINDS = ['loop', 'checker', 'composition', 'replay'] as const;
export type ExperimentKind = (typeof EXPERIMENT_KINDS)[number];

export const SPLITS = ['development', 'held_out', 'all'] as const;
export type Split = (typeof SPLITS)[number];

export const MOST_TRIALS = 5000;

const onTasks = {
  /** The task file's name. */
  dataset: z.string(),
  split: z.enum(SPLITS),
  seed: z.number(),
  limit: z.number().nullable(),
  model: z.string(),
  effort: z.enum(EFFORTS),
};

/** What an experiment asks, fixed when it is started. */
export const specSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('loop'), ...onTasks, stripValues: z.boolean() }),
  z.object({
    kind: z.literal('checker'),
    ...onTasks,
    checkerModel: z.string(),
    /** The name of a file of candidates. Without one, the model writes them. */
    samples: z.string().nullable(),
  }),
  z.object({ kind: z.literal('composition'), ...onTasks, checkerModel: z.string() }),
  z.object({
    kind: z.literal('replay'),
    repositoryId: z.string(),
    repository: z.string(),
    limit: z.number().nullable(),
    /** Null for the model that each ticket had. */
    model: z.string().nullable(),
  }),
]);

export type Spec = z.infer<typeof specSchema>;
export type SpecOf<K extends ExperimentKind> = Extract<Spec, { kind: K }>;
export type TaskSpec = Exclude<Spec, { kind: 'replay' }>;

/** What a call is for. The ledger has it as the call's phase. */
export type Stage = 'first_attempt' | 'control' | 'feedback' | 'confidence' | 'review' | 'checker_tests' | 'candidates';
