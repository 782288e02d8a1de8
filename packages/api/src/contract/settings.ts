import { settingsLayerSchema } from '@capstan/core';
import { z } from 'zod';
import { endpoint, EVERYONE } from './endpoint.ts';
import { done, timestamp, whole } from './fields.ts';

export const resolvedSettingsSchema = z.object({
  settings: settingsLayerSchema.required().extend({ caps: settingsLayerSchema.shape.caps.unwrap().required() }),
  sources: z
    .record(z.string(), z.enum(['default', 'installation', 'detected', 'file', 'repository', 'ticket']))
    .describe('By key, or caps.NAME and models.ROLE. A key that is absent has its default'),
});

const webAddress = z
  .string()
  .trim()
  .max(2000)
  .pipe(z.url({ protocol: /^https?$/, error: 'Expected an http or https URL' }));

const installationFields = z.strictObject({
  layer: settingsLayerSchema.describe('Replaces the built-in defaults. It is written whole'),
  runningLimit: whole(1, 1000),
  timeZone: z.string().trim().min(1).max(100),
  transcriptDays: whole(1, 3650),
  publicUrl: webAddress.nullable(),
});

const installationSchema = z.object({ ...installationFields.shape, ...resolvedSettingsSchema.shape });
export type Installation = z.infer<typeof installationSchema>;

export const getInstallation = endpoint({
  method: 'get',
  path: '/settings',
  summary: "Read the installation's settings",
  roles: EVERYONE,
  response: installationSchema,
});

export const updateInstallation = endpoint({
  method: 'patch',
  path: '/settings',
  summary: "Change the installation's settings",
  roles: ['admin'],
  body: installationFields.partial(),
  response: installationSchema,
});

export const PROVIDERS = ['anthropic', 'openai'] as const;
const byProvider = z.object({ provider: z.enum(PROVIDERS) });

const providerKeySchema = z.object({
  provider: z.enum(PROVIDERS),
  source: z.enum(['stored', 'environment']).nullable().describe('Null when there is no key'),
  baseUrl: z.string().nullable(),
  updatedAt: timestamp.nullable(),
});
export type ProviderKey = z.infer<typeof providerKeySchema>;

const credentials = z.strictObject({
  apiKey: z
    .string()
    .trim()
    .regex(/^[!-~]{1,1000}$/, 'A key has only plain characters and no spaces. Copy it again'),
  baseUrl: webAddress.optional(),
});

export const listProviderKeys = endpoint({
  method: 'get',
  path: '/providers',
  summary: 'See which providers have a key',
  roles: EVERYONE,
  response: z.object({ providers: z.array(providerKeySchema) }),
});

export const testProviderKey = endpoint({
  method: 'post',
  path: '/providers/{provider}/test',
  summary: 'Test a provider key',
  roles: ['admin'],
  params: byProvider,
  body: credentials.partial().describe('With no apiKey, the key in use is tested'),
  response: z.object({ ok: z.boolean(), message: z.string() }),
});

export const storeProviderKey = endpoint({
  method: 'put',
  path: '/providers/{provider}',
  summary: 'Store a provider key',
  roles: ['admin'],
  params: byProvider,
  body: credentials,
  response: providerKeySchema,
});

export const removeProviderKey = endpoint({
  method: 'delete',
  path: '/providers/{provider}',
  summary: 'Remove a provider key',
  roles: ['admin'],
  params: byProvider,
  response: done,
});
