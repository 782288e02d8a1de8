import { z } from 'zod';
import type { ToolDefinition } from '../providers/provider.ts';

/** Every call pays for the schemas, so limits are left out of them and named when one is broken. */
const LEFT_OUT = new Set([
  '$schema',
  'minLength',
  'maxLength',
  'minimum',
  'maximum',
  'minItems',
  'maxItems',
  'default',
]);

export function wireSchema(schema: z.ZodObject): ToolDefinition['schema'] {
  return { ...pruned(z.toJSONSchema(schema, { io: 'input' }), (key) => LEFT_OUT.has(key)), type: 'object' };
}

/** Models often send null for a field that they mean to leave out. */
export function parseInput<T extends z.ZodType>(schema: T, input: unknown): { data: z.infer<T> } | { fault: string } {
  const parsed = schema.safeParse(pruned(input, (_, value) => value === null));
  return parsed.success ? { data: parsed.data } : { fault: z.prettifyError(parsed.error).slice(0, 2000) };
}

function pruned(value: unknown, unwanted: (key: string, value: unknown) => boolean): object {
  return JSON.parse(
    JSON.stringify(value ?? {}, (key, inner: unknown) => (unwanted(key, inner) ? undefined : inner)),
  ) as object;
}
