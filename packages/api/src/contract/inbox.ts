import { ACTIONS, PHASES, REASONS, resolutionSchema, STATUSES } from '@capstan/core';
import { z } from 'zod';
import { endpoint, EVERYONE } from './endpoint.ts';
import { concernSchema, evidenceSchema, findingSchema, gateFailureSchema, rulingSchema } from './evidence.ts';
import { bulkResult, byId, id, page, pageQuery, timestamp } from './fields.ts';

export const escalationSchema = z.object({
  id: z.string(),
  reason: z.enum(REASONS),
  findings: z.array(findingSchema).describe('The open blockers'),
  summary: z.string(),
  detail: z.string().nullable(),
  questions: z.array(z.object({ question: z.string(), readings: z.array(z.string()) })),
  concerns: z.array(concernSchema),
  failures: z.array(gateFailureSchema),
  budget: z.object({ scope: z.string(), limitUsd: z.number() }).nullable(),
  actions: z.array(z.object({ action: z.enum(ACTIONS), effect: z.string() })),
});

const inboxRowSchema = escalationSchema.extend({
  ticketCount: z.number(),
  tickets: z
    .array(
      z.object({
        id: z.string(),
        title: z.string(),
        status: z.enum(STATUSES),
        phase: z.enum(PHASES),
        repository: z.object({ id: z.string(), name: z.string(), demo: z.boolean() }),
        costUsd: z.number(),
        budgetUsd: z.number(),
      }),
    )
    .describe('The first 10'),
  spentUsd: z.number().describe('By all of its tickets'),
  assignee: z.object({ id: z.string(), name: z.string() }).nullable(),
  createdAt: timestamp,
  resolvedAt: timestamp.nullable(),
  resolvedBy: z.string().nullable(),
  resolution: z
    .object({
      action: z.enum(ACTIONS),
      note: z.string(),
      rulings: z.array(rulingSchema),
      amendments: evidenceSchema.shape.amendments,
      design: z.string().optional(),
      budgetUsd: z.number().optional(),
    })
    .nullable(),
});
export type InboxRow = z.infer<typeof inboxRowSchema>;

const inboxItemSchema = inboxRowSchema.extend({
  actions: z.array(
    escalationSchema.shape.actions.element.extend({
      likelyCostUsd: z.number().nullable().describe("From this ticket's rounds so far; null when they do not tell"),
    }),
  ),
  design: z.string().nullable().describe('The design that a resolution can replace'),
});
export type InboxItem = z.infer<typeof inboxItemSchema>;

export const listInbox = endpoint({
  method: 'get',
  path: '/inbox',
  summary: 'List escalations: open ones oldest first, or resolved ones newest first',
  roles: EVERYONE,
  query: pageQuery.extend({
    state: z.enum(['open', 'resolved']).default('open'),
    reason: z.enum(REASONS).optional(),
    assigneeId: id.optional(),
    ticketId: id.optional(),
  }),
  response: page(inboxRowSchema),
});

export const getInboxItem = endpoint({
  method: 'get',
  path: '/inbox/{id}',
  summary: 'Read an escalation',
  roles: EVERYONE,
  params: byId,
  response: inboxItemSchema,
});

export const assignInboxItem = endpoint({
  method: 'put',
  path: '/inbox/{id}/assignee',
  summary: 'Assign an escalation',
  roles: ['gatekeeper', 'lead'],
  params: byId,
  body: z.strictObject({ personId: id.nullable() }),
  response: inboxItemSchema,
});

export const resolveInboxItem = endpoint({
  method: 'post',
  path: '/inbox/{id}/resolve',
  summary: 'Resolve an escalation',
  roles: ['gatekeeper'],
  params: byId,
  body: resolutionSchema,
  response: inboxItemSchema,
});

export const resolveInboxItems = endpoint({
  method: 'post',
  path: '/inbox/resolve',
  summary: 'Resolve many escalations alike',
  roles: ['gatekeeper'],
  body: resolutionSchema
    .pick({ action: true, note: true, budgetUsd: true })
    .extend({ ids: z.array(id).min(1).max(500) }),
  response: bulkResult,
});
