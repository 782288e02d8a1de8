import { submissionSchemas, type Role, type Submission } from '@capstan/core';
import { z } from 'zod';
import type { ToolDefinition } from '../providers/provider.ts';
import { parseInput, wireSchema } from './schema.ts';

const everyField = Object.values(submissionSchemas).reduce<z.ZodRawShape>(
  (fields, { shape }) => ({ ...fields, ...shape }),
  {},
);

export const SUBMIT: ToolDefinition = {
  name: 'submit',
  description:
    'End the turn with your result. Give only the fields that your instructions name. You will not see the results of calls made in the same reply.',
  schema: wireSchema(z.object(everyField).partial()),
};

export function checkSubmission<R extends Role>(
  role: R,
  input: unknown,
): { submission: Submission<R> } | { fault: string } {
  const parsed = parseInput(submissionSchemas[role], input);
  return 'fault' in parsed ? parsed : { submission: parsed.data as Submission<R> };
}
