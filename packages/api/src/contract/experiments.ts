import { usdSchema } from '@capstan/core';
import { resultSchema, selfTestSchema } from '@capstan/lab/experiments/results';
import { MOST_TRIALS, specSchema, SPLITS } from '@capstan/lab/experiments/spec';
import { FILE_BYTES } from '@capstan/lab/files/limits';
import { reportSchema } from '@capstan/lab/reports/report';
import { z } from 'zod';
import { endpoint, EVERYONE } from './endpoint.ts';
import { byId, id, page, pageQuery, timestamp } from './fields.ts';

const model = z.string().regex(/^[\w.:@/-]{1,200}$/, 'Expected a model name such as claude-sonnet-5-6');
const file = z.strictObject({ name: z.string().min(1).max(200), base64: z.string() });

const common = {
  budgetUsd: usdSchema,
  limit: z.int().min(1).max(MOST_TRIALS).optional().describe('At most this many trials'),
  model: model.optional().describe("The author. By default, the installation's coder, or in a replay each ticket's"),
};

const onTasks = {
  ...common,
  dataset: file.optional().describe("Tasks in EvalPlus's JSON Lines. By default, MBPP+ is downloaded"),
  seed: z.int().min(0).default(1),
  scripted: z.boolean().default(false).describe('Test the lab itself, with a script in place of a model'),
};

const split = z.enum(SPLITS).default('development');
const checkerModel = model.optional();

const requestSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('loop'), ...onTasks, split, stripValues: z.boolean().default(false) }),
  z.strictObject({ kind: z.literal('checker'), ...onTasks, split, checkerModel, samples: file.optional() }),
  z.strictObject({
    kind: z.literal('composition'),
    ...onTasks,
    split: z.enum(SPLITS).default('held_out'),
    checkerModel,
  }),
  z.strictObject({ kind: z.literal('replay'), ...common, repositoryId: id }),
]);
export type ExperimentRequest = z.input<typeof requestSchema>;
export type ParsedExperimentRequest = z.output<typeof requestSchema>;

const summarySchema = z.object({
  id: z.string(),
  spec: specSchema,
  scripted: z.boolean().describe('If true, no real model took part and nobody paid'),
  status: z.enum(['running', 'stopping', 'stopped', 'finished']),
  problem: z.string().nullable().describe('Why it stopped'),
  selfTest: selfTestSchema.nullable(),
  trials: z.number(),
  done: z.number(),
  budgetUsd: z.number(),
  costUsd: z.number(),
  requester: z.string(),
  createdAt: timestamp,
});
export type ExperimentSummary = z.infer<typeof summarySchema>;

const experimentSchema = summarySchema.extend({ report: reportSchema.describe('On the trials that are done') });
export type Experiment = z.infer<typeof experimentSchema>;

export const listExperiments = endpoint({
  method: 'get',
  path: '/experiments',
  summary: 'List experiments',
  roles: EVERYONE,
  query: pageQuery,
  response: page(summarySchema),
});

export const startExperiment = endpoint({
  method: 'post',
  path: '/experiments',
  summary: 'Start an experiment',
  roles: ['lead'],
  body: requestSchema,
  maxBodyBytes: 3 * FILE_BYTES,
  response: experimentSchema,
});

export const getExperiment = endpoint({
  method: 'get',
  path: '/experiments/{id}',
  summary: 'Read an experiment and its report',
  roles: EVERYONE,
  params: byId,
  response: experimentSchema,
});

export const stopExperiment = endpoint({
  method: 'post',
  path: '/experiments/{id}/stop',
  summary: 'Stop an experiment',
  roles: ['lead', 'manager'],
  params: byId,
  response: experimentSchema,
});

export const resumeExperiment = endpoint({
  method: 'post',
  path: '/experiments/{id}/resume',
  summary: 'Resume an experiment',
  roles: ['lead'],
  params: byId,
  body: z.strictObject({ budgetUsd: usdSchema.optional().describe('The new total') }),
  response: experimentSchema,
});

export const getTrial = endpoint({
  method: 'get',
  path: '/experiments/{id}/trials/{number}',
  summary: 'Read a trial, with what was asked and answered',
  roles: EVERYONE,
  params: byId.extend({ number: id }),
  response: z.object({
    number: z.number(),
    name: z.string(),
    scripted: z.boolean(),
    result: resultSchema.nullable(),
    replies: z.array(z.object({ stage: z.string(), round: z.number(), question: z.string(), text: z.string() })),
  }),
});
