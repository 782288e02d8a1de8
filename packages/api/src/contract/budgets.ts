import { usdSchema } from '@capstan/core';
import { z } from 'zod';
import { endpoint, EVERYONE } from './endpoint.ts';
import { byId, done, page, pageQuery } from './fields.ts';

const budgetSchema = z.object({
  repositoryId: z.string().nullable().describe("Null for the installation's budget"),
  name: z.string(),
  limitUsd: z.number().nullable().describe('Null for a repository with no budget of its own'),
  spentUsd: z.number(),
  heldUsd: z.number(),
  nearlySpent: z.boolean().describe('80% or more'),
});
export type Budget = z.infer<typeof budgetSchema>;

export const getBudgets = endpoint({
  method: 'get',
  path: '/budgets',
  summary: "List the monthly budgets: the installation's, then each repository's",
  roles: EVERYONE,
  query: pageQuery,
  response: page(budgetSchema).extend({ month: z.string(), paused: z.boolean() }),
});

export const setBudget = endpoint({
  method: 'put',
  path: '/budgets/installation',
  summary: "Set the installation's monthly budget",
  roles: ['manager'],
  body: z.strictObject({ monthlyUsd: usdSchema }),
  response: done,
});

export const setRepositoryBudget = endpoint({
  method: 'put',
  path: '/budgets/repositories/{id}',
  summary: "Set a repository's monthly budget",
  roles: ['manager'],
  params: byId,
  body: z.strictObject({ monthlyUsd: usdSchema.nullable().describe('Null removes it') }),
  response: done,
});

export const pauseSpending = endpoint({
  method: 'put',
  path: '/budgets/pause',
  summary: 'Pause or resume all spending',
  roles: ['manager'],
  body: z.strictObject({ paused: z.boolean() }),
  response: done,
});
