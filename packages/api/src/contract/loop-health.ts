import { healthSchema } from '@capstan/core/health/report';
import { REPLAYABLE_CAPS, whatIfSchema } from '@capstan/core/health/what-if';
import { z } from 'zod';
import { endpoint, EVERYONE } from './endpoint.ts';
import { flag, id, whole } from './fields.ts';

const sample = z.object({
  tickets: whole(1, 5000).optional().describe('How many of the newest started tickets to read; 500 by default'),
  repository: id.optional(),
  demo: flag.default(false).describe("The scripted demo's tickets in place of real ones"),
});

export const getLoopHealth = endpoint({
  method: 'get',
  path: '/loop-health',
  summary: 'Measure how the loops of recent tickets went',
  roles: EVERYONE,
  query: sample,
  response: healthSchema,
});

export const replayCap = endpoint({
  method: 'get',
  path: '/loop-health/what-if',
  summary: 'Replay recent tickets under another value of a cap',
  roles: EVERYONE,
  query: sample
    .extend({ cap: z.enum(REPLAYABLE_CAPS), limit: z.coerce.number<number>().positive() })
    .refine(({ cap, limit }) => cap === 'budget' || Number.isInteger(limit), {
      path: ['limit'],
      error: 'Expected a whole number',
    }),
  response: whatIfSchema,
});
