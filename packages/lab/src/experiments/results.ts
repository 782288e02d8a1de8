import { z } from 'zod';

export const selfTestSchema = z.array(z.object({ claim: z.string(), passed: z.boolean() }));
export type SelfTest = z.infer<typeof selfTestSchema>;

const scoreSchema = z.object({
  /** The base tests, which a loop is told about. */
  visible: z.boolean(),
  /** The tests that are never fed back. Null for a task with none. */
  hidden: z.boolean().nullable(),
});
export type Score = z.infer<typeof scoreSchema>;

export const isRight = ({ visible, hidden }: Score): boolean => visible && hidden !== false;

/** How many failures a model was told of, and how many of them came with nothing to act on. */
const signalSchema = z.object({ given: z.number(), empty: z.number() });
export type Signal = z.infer<typeof signalSchema>;

export const JUDGES = ['trust', 'confidence', 'review', 'checker_tests'] as const;

/** The stated percentage from which a candidate is accepted. */
export const CONFIDENT = 80;

/** What one trial found: one task, candidate or past failure, through every arm. */
export const resultSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('loop'),
    single: scoreSchema,
    control: scoreSchema,
    feedback: scoreSchema,
    signal: signalSchema,
  }),
  z.object({
    kind: z.literal('checker'),
    right: z.boolean(),
    /** The first hidden failure of a wrong candidate. */
    failure: z.string().nullable(),
    /** Null where the reply held no usable answer, which counts as a rejection. */
    accepted: z.record(z.enum(JUDGES), z.boolean().nullable()),
  }),
  z.object({
    kind: z.literal('composition'),
    firstRight: z.boolean(),
    endedAt: z.enum(['first_attempt', 'feedback', 'candidates', 'gave_up']),
    /** Of the code that was handed in or, after giving up, of the best attempt. */
    right: z.boolean(),
    checkerTests: z.number(),
  }),
  z.object({
    kind: z.literal('replay'),
    ticketId: z.string(),
    control: z.boolean(),
    feedback: z.boolean(),
    signal: signalSchema,
  }),
  z.object({ kind: z.literal('skipped'), why: z.string() }),
]);

export type Result = z.infer<typeof resultSchema>;
export type ResultOf<K extends Result['kind']> = Extract<Result, { kind: K }>;
