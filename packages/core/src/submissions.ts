import { z } from 'zod';
import type { Role } from './roles.ts';

export const DESIGN_LIMIT_BYTES = 16_384;

const text = (limit: number) => z.string().trim().min(1).max(limit);

export const SEVERITIES = ['critical', 'major', 'minor', 'nit'] as const;
export type Severity = (typeof SEVERITIES)[number];

const question = z.object({ question: text(2000), readings: z.array(text(2000)).max(9) });
const response = z.object({ finding: text(100), action: z.enum(['fixed', 'disputed']), note: z.string().max(2000) });
const readSetEntry = z.object({
  path: text(500),
  anchor: z.string().max(500).optional(),
  change: z.boolean().optional(),
});

const authorNotes = {
  questions: z.array(question).max(5).optional(),
  responses: z.array(response).max(50).optional(),
  noChange: z.string().trim().max(4000).optional(),
};

export const designDocument = text(DESIGN_LIMIT_BYTES).refine(
  (document) => new TextEncoder().encode(document).length <= DESIGN_LIMIT_BYTES,
  `The document must fit in ${DESIGN_LIMIT_BYTES} bytes`,
);

const designSubmission = z.object({
  document: designDocument,
  readSet: z.array(readSetEntry).max(200),
  interface: z.string().max(4000).optional(),
  kind: z.enum(['behaviour', 'refactor', 'docs']).default('behaviour'),
  /** Tests that fail on the base and that the ticket is meant to mend. */
  mends: z.array(text(500)).max(100).optional(),
  ...authorNotes,
});

const submittedFinding = z.object({
  id: text(100),
  severity: z.enum(SEVERITIES),
  blocking: z.boolean(),
  location: z.string().trim().max(500),
  claim: text(2000),
  repeats: z.string().max(100).optional(),
});

const reviewSubmission = z.object({ findings: z.array(submittedFinding).max(100) });

const codeSubmission = z.object({ summary: text(4000), ...authorNotes });

const checkerSubmission = z.object({
  summary: text(4000),
  tests: z.object({ files: z.array(text(500)).min(1).max(20), command: text(2000) }).optional(),
});

/** What each role must hand to `submit`. */
export const submissionSchemas = {
  planner: designSubmission,
  designer: designSubmission,
  'design-reviewer': reviewSubmission,
  coder: codeSubmission,
  checker: checkerSubmission,
  'code-reviewer': reviewSubmission,
} satisfies Record<Role, z.ZodType>;

export type Submission<R extends Role> = z.infer<(typeof submissionSchemas)[R]>;
export type Question = z.infer<typeof question>;
export type FindingResponse = z.infer<typeof response>;
export type ReadSetEntry = z.infer<typeof readSetEntry>;
export type SubmittedFinding = z.infer<typeof submittedFinding>;

/** The part of a plan or design that later turns are given. */
export type Design = Omit<Submission<'designer'>, keyof typeof authorNotes>;
