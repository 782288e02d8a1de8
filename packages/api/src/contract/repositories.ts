import { settingsLayerSchema } from '@capstan/core';
import type { RepositoryCheck } from '@capstan/core/repository-check';
import { SHORTEST_SECRET } from '@capstan/core/secret';
import { z } from 'zod';
import { endpoint, EVERYONE } from './endpoint.ts';
import { gateFailureSchema, suiteTrustSchema, testCountsSchema } from './evidence.ts';
import { byId, done, page, pageQuery, timestamp } from './fields.ts';
import { resolvedSettingsSchema } from './settings.ts';

const checkSchema = z.object({
  ok: z.boolean(),
  tests: testCountsSchema.describe("The base's"),
  commit: z.string(),
  trust: suiteTrustSchema,
  failures: z.array(gateFailureSchema),
  needsAcknowledgement: z.boolean(),
  trials: z.array(
    z.object({
      name: z.enum(['base', 'known_bad', 'hang', 'feedback']),
      outcome: z.enum(['passed', 'failed', 'skipped']),
      summary: z.string(),
    }),
  ),
  commands: z.object({ setup: z.string().nullable(), test: z.string().nullable(), checks: z.array(z.string()) }),
  detected: settingsLayerSchema,
  file: settingsLayerSchema,
  durationMs: z.number(),
}) satisfies z.ZodType<RepositoryCheck>;

const repositoryRowSchema = z.object({
  id: z.string(),
  name: z.string(),
  address: z.string(),
  demo: z.boolean(),
  checking: z.boolean().describe('A check is queued or running'),
  checkedAt: timestamp.nullable(),
  ok: z.boolean().nullable().describe("The last check's result"),
});
export type RepositoryRow = z.infer<typeof repositoryRowSchema>;

const repositorySchema = z.object({
  ...repositoryRowSchema.shape,
  check: checkSchema.nullable(),
  acknowledgedFailures: z.number(),
  layer: settingsLayerSchema.describe("The dashboard's values for this repository"),
  ...resolvedSettingsSchema.shape,
  credentials: z.enum(['token', 'ssh_key']).nullable(),
  secrets: z.array(z.string()).describe("The names of set-up's secrets"),
});
export type Repository = z.infer<typeof repositorySchema>;

export const listRepositories = endpoint({
  method: 'get',
  path: '/repositories',
  summary: 'List repositories',
  roles: EVERYONE,
  query: pageQuery,
  response: page(repositoryRowSchema),
});

export const addRepository = endpoint({
  method: 'post',
  path: '/repositories',
  summary: 'Add a repository',
  roles: ['lead'],
  body: z.strictObject({
    address: z
      .string()
      .trim()
      .min(1, 'Give a path or a URL')
      .max(2000)
      .describe('An absolute path or a git URL. One that is already known is returned as it is'),
    check: z.boolean().default(true).describe('Check it, if it has never been checked'),
  }),
  response: repositorySchema,
});

export const getRepository = endpoint({
  method: 'get',
  path: '/repositories/{id}',
  summary: 'Read a repository',
  roles: EVERYONE,
  params: byId,
  response: repositorySchema,
});

export const updateRepository = endpoint({
  method: 'patch',
  path: '/repositories/{id}',
  summary: "Change a repository's settings",
  roles: ['admin'],
  params: byId,
  body: z
    .strictObject({ name: z.string().trim().min(1).max(100), layer: settingsLayerSchema.describe('Written whole') })
    .partial(),
  response: repositorySchema,
});

export const checkRepository = endpoint({
  method: 'post',
  path: '/repositories/{id}/check',
  summary: 'Check a repository',
  roles: ['lead', 'gatekeeper'],
  params: byId,
  response: repositorySchema,
});

export const acknowledgeFailures = endpoint({
  method: 'post',
  path: '/repositories/{id}/acknowledge',
  summary: "Acknowledge the failures on a repository's base",
  roles: ['lead', 'gatekeeper'],
  params: byId,
  response: repositorySchema,
});

export const removeRepository = endpoint({
  method: 'delete',
  path: '/repositories/{id}',
  summary: 'Remove a repository that has no tickets',
  roles: ['admin'],
  params: byId,
  response: done,
});

const secretValue = z
  .string()
  .max(20_000)
  .refine(
    (value) => value.trim().length >= SHORTEST_SECRET,
    `A secret needs ${SHORTEST_SECRET} characters, or it could not be masked. Put a value that is not secret in \`env\``,
  );

export const setCredentials = endpoint({
  method: 'put',
  path: '/repositories/{id}/credentials',
  summary: "Store a repository's git credentials",
  roles: ['admin'],
  params: byId,
  body: z.strictObject({ kind: z.enum(['token', 'ssh_key']), value: z.string().trim().pipe(secretValue) }),
  response: repositorySchema,
});

export const removeCredentials = endpoint({
  method: 'delete',
  path: '/repositories/{id}/credentials',
  summary: "Remove a repository's git credentials",
  roles: ['admin'],
  params: byId,
  response: repositorySchema,
});

const bySecretName = byId.extend({
  name: z.string().regex(/^[A-Za-z_]\w{0,99}$/, 'Expected the name of an environment variable, such as NPM_TOKEN'),
});

export const setSetupSecret = endpoint({
  method: 'put',
  path: '/repositories/{id}/secrets/{name}',
  summary: 'Store a secret for set-up',
  roles: ['admin'],
  params: bySecretName,
  body: z.strictObject({ value: secretValue }),
  response: repositorySchema,
});

export const removeSetupSecret = endpoint({
  method: 'delete',
  path: '/repositories/{id}/secrets/{name}',
  summary: 'Remove a secret for set-up',
  roles: ['admin'],
  params: bySecretName,
  response: repositorySchema,
});
