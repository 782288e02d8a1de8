import { IMPORT_BYTES } from '@capstan/forge/import/limits';
import { z } from 'zod';
import { endpoint } from './endpoint.ts';
import { id } from './fields.ts';

export { IMPORT_BYTES, IMPORT_LIMITS, TOO_LARGE } from '@capstan/forge/import/limits';

const importSchema = z.object({
  tracker: z.enum(['jira', 'linear', 'gitlab', 'azure-devops', 'github', 'spreadsheet']),
  tickets: z.array(
    z.object({
      id: z.string().nullable().describe('Null in a dry run'),
      row: z.number(),
      key: z.string(),
      title: z.string(),
      body: z.string(),
      labels: z.array(z.string()),
      priority: z.number(),
    }),
  ),
  skipped: z.array(z.object({ row: z.number(), reason: z.string() })),
});
export type Import = z.infer<typeof importSchema>;

export const importTickets = endpoint({
  method: 'post',
  path: '/imports',
  summary: 'Import tickets as drafts',
  roles: ['lead'],
  body: z.strictObject({
    repositoryId: id,
    base64: z.string().describe('A CSV, xlsx or JSON file'),
    dryRun: z.boolean().default(false),
  }),
  maxBodyBytes: Math.ceil(IMPORT_BYTES / 3) * 4 + 1000,
  response: importSchema,
});
