import { z } from 'zod';
import { roleSchema, type Role } from './roles.ts';

const command = z.string().trim().min(1).max(4000);
const globs = z.array(z.string().trim().min(1).max(500)).max(200);
const count = (most: number) => z.number().int().min(1).max(most);
const modelName = z.string().regex(/^[\w.:@/-]{1,200}$/, 'Expected a model name such as claude-sonnet-5-6');

export const usdSchema = z.number().positive().max(1_000_000);
export const laneSchema = z.enum(['auto', 'full', 'quick']);

const capsSchema = z.strictObject({
  designStreak: count(100),
  designCeiling: count(100),
  gateStreak: count(100),
  candidates: z.number().int().min(0).max(8),
  authorTurns: count(500),
  dispatches: count(10),
  repeatedCalls: z.number().int().min(2).max(20),
  turnCalls: count(1000),
  turnMinutes: count(1440),
  providerMinutes: count(1440),
  expiredLeases: count(50),
});

const serviceSchema = z.union([
  z.enum(['postgres', 'redis']),
  z.strictObject({ name: z.string().regex(/^[\w-]{1,40}$/), command, ready: command }),
]);

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;

const settingsSchema = z.strictObject({
  setup: command.nullable(),
  test: command.nullable(),
  quickTest: command.nullable(),
  report: z.string().trim().min(1).max(500).nullable(),
  checks: z.array(command).max(20),
  /** Seconds for one test run. When null, a multiple of the base's run. */
  timeout: count(86_400).nullable(),
  services: z.array(serviceSchema).max(10),
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), z.union([z.string(), z.number(), z.boolean()])),
  model: modelName,
  models: z.partialRecord(roleSchema, modelName),
  effort: z.enum(EFFORTS),
  reviewers: z
    .array(z.string().regex(/^[\w-]{1,40}$/, 'A lens is one word, such as correctness'))
    .min(1)
    .max(6)
    .refine((lenses) => new Set(lenses).size === lenses.length, 'Each lens can be named once'),
  checker: z.boolean(),
  lane: laneSchema,
  budget: usdSchema,
  approve: z.array(z.enum(['design', 'pull_request'])),
  protected: globs,
  generated: globs,
  caps: capsSchema,
});

/** One source of settings, such as capstan.yml. It may leave out any key. */
export const settingsLayerSchema = settingsSchema.extend({ caps: capsSchema.partial() }).partial();

export type Caps = z.infer<typeof capsSchema>;
export type Service = z.infer<typeof serviceSchema>;
export type Settings = z.infer<typeof settingsSchema>;
export type SettingsLayer = z.infer<typeof settingsLayerSchema>;

export const DEFAULT_SETTINGS: Settings = {
  setup: null,
  test: null,
  quickTest: null,
  report: null,
  checks: [],
  timeout: null,
  services: [],
  env: {},
  model: 'claude-sonnet-5-6',
  models: {},
  effort: 'medium',
  reviewers: ['correctness', 'simplicity'],
  checker: true,
  lane: 'auto',
  budget: 10,
  approve: [],
  protected: ['.github/**'],
  generated: [],
  caps: {
    designStreak: 3,
    designCeiling: 6,
    gateStreak: 3,
    candidates: 2,
    authorTurns: 14,
    dispatches: 3,
    repeatedCalls: 3,
    turnCalls: 100,
    turnMinutes: 120,
    providerMinutes: 30,
    expiredLeases: 5,
  },
};

/** From the weakest source to the strongest. */
const SOURCES = ['installation', 'detected', 'file', 'repository', 'ticket'] as const;
export type SettingsSource = (typeof SOURCES)[number] | 'default';
export type SettingsLayers = Partial<Record<(typeof SOURCES)[number], SettingsLayer>>;

export interface ResolvedSettings {
  settings: Settings;
  /** By key, or `caps.NAME` and `models.ROLE`. A key that is absent has its default. */
  sources: Record<string, SettingsSource>;
}

export function resolveSettings(layers: SettingsLayers): ResolvedSettings {
  let settings = DEFAULT_SETTINGS;
  const sources: ResolvedSettings['sources'] = {};
  for (const source of SOURCES) {
    const { caps = {}, models = {}, ...plain } = layers[source] ?? {};
    settings = {
      ...settings,
      ...given(plain),
      caps: { ...settings.caps, ...given(caps) },
      models: { ...settings.models, ...given(models) },
    };
    for (const key of Object.keys(given(plain))) sources[key] = source;
    for (const key of Object.keys(given(caps))) sources[`caps.${key}`] = source;
    for (const key of Object.keys(given(models))) sources[`models.${key}`] = source;
  }
  return { settings, sources };
}

export const modelFor = (settings: Settings, role: Role): string => settings.models[role] ?? settings.model;

function given<T extends object>(values: T): Partial<T> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;
}
