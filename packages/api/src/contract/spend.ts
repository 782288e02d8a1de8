import { ACTIONS, REASONS, STATUSES } from '@capstan/core';
import { priceSchema, TOKEN_KINDS } from '@capstan/core/money/price';
import { BREAKDOWNS, SLICES } from '@capstan/core/money/slices';
import { z } from 'zod';
import { endpoint, EVERYONE } from './endpoint.ts';
import { byId, flag, id, page, pageQuery, timestamp } from './fields.ts';

const periodQuery = z.object({
  month: z
    .string()
    .regex(/^2\d{3}-(0[1-9]|1[0-2])$/, 'Expected a month such as 2027-01')
    .optional()
    .describe("In the installation's time zone. The month in progress if left out"),
  demo: flag.default(false).describe("The demo's scripted dollars in place of real ones"),
});

const dollars = z.object({
  totalUsd: z.number().describe('The sum of the next three'),
  measuredUsd: z.number().describe("Tickets' calls whose usage the provider reported"),
  estimatedUsd: z.number().describe("Tickets' interrupted calls, each charged its hold"),
  labUsd: z.number(),
});
export type Dollars = z.infer<typeof dollars>;

const spendSchema = dollars.extend({
  month: z.string(),
  today: z.iso.date(),
  timeZone: z.string(),
  demo: z.boolean(),
  paused: z.boolean(),
  budgetUsd: z.number().nullable().describe("The installation's. Null for another month, and for the demo"),
  heldUsd: z.number().describe('Reserved for calls in flight'),
  forecastUsd: z.number().nullable(),
  demoUsd: z.number().describe('Scripted, and no part of a real total'),
  days: z.array(dollars.extend({ day: z.iso.date() })),
  months: z.array(dollars.extend({ month: z.string() })).describe('Twelve months that include this one'),
  calls: z.number(),
  cacheSavedUsd: z.number(),
  tickets: z
    .object({
      count: z.number(),
      finished: z.number(),
      medianUsd: z.number().nullable(),
      p90Usd: z.number().nullable(),
    })
    .describe('Those that spent in the month. The percentiles are of the whole cost of the finished ones'),
  merged: z
    .object({ count: z.number(), usdEach: z.number().nullable() })
    .describe("Pull requests merged in the month, and all of the month's ticket dollars divided among them"),
  waste: z.object({
    totalUsd: z.number(),
    abandonedUsd: z.number(),
    invalidOutputUsd: z.number(),
    interruptedUsd: z.number(),
  }),
  laterRoundsUsd: z.number(),
  withoutCode: z.object({ count: z.number(), usd: z.number() }).describe('Tickets that spent much and wrote no code'),
  by: z
    .record(z.enum(BREAKDOWNS), z.array(z.object({ key: z.string(), name: z.string(), usd: z.number() })))
    .describe("Tickets' dollars. A ticket counts under each of its labels"),
});
export type Spend = z.infer<typeof spendSchema>;

export const getSpend = endpoint({
  method: 'get',
  path: '/spend',
  summary: "Show a month's spend",
  roles: EVERYONE,
  query: periodQuery,
  response: spendSchema,
});

const ticketShareSchema = z.object({
  id: z.string(),
  title: z.string(),
  status: z.enum(STATUSES),
  repository: z.string(),
  usd: z.number().describe("The ticket's part in the slice"),
  costUsd: z.number().describe('Its whole cost'),
  withoutCode: z.boolean(),
});
export type TicketShare = z.infer<typeof ticketShareSchema>;

export const listSpendTickets = endpoint({
  method: 'get',
  path: '/spend/tickets',
  summary: 'List the tickets behind a figure, dearest first',
  roles: EVERYONE,
  query: periodQuery.extend({
    ...pageQuery.shape,
    slice: z.enum(SLICES).default('all'),
    key: z.string().max(1000).default('').describe('The day, or the key of a row in a breakdown'),
  }),
  response: page(ticketShareSchema).extend({ count: z.number(), totalUsd: z.number() }),
});

export const MOST_DAYS = 31;
const day = z.iso.date('Expected a day such as 2027-01-04').startsWith('2', 'Expected a day after 1999');

const daysSpendSchema = dollars.extend({
  from: z.iso.date(),
  to: z.iso.date(),
  timeZone: z.string(),
  days: spendSchema.shape.days,
  count: z.number().describe('Tickets that spent in these days'),
  ...page(ticketShareSchema).shape,
});
export type DaysSpend = z.infer<typeof daysSpendSchema>;

export const getDaysSpend = endpoint({
  method: 'get',
  path: '/spend/days',
  summary: "Show a few days' spend, and list its tickets, dearest first",
  roles: EVERYONE,
  query: pageQuery.extend({
    from: day.optional().describe("In the installation's time zone. Last week's Monday if both ends are left out"),
    to: day.optional().describe(`The last day, up to ${MOST_DAYS} in all. With one end left out, the span is a week`),
    demo: periodQuery.shape.demo,
  }),
  response: daysSpendSchema,
});

export const exportSpend = endpoint({
  method: 'get',
  path: '/spend/export',
  summary: "Export a month's spend as CSV",
  roles: EVERYONE,
  query: periodQuery.extend({
    rows: z.enum(['calls', 'tickets']).default('calls'),
    ticketId: id.optional().describe("One ticket's calls, from every month"),
  }),
  response: { mediaType: 'text/csv' },
});

const callSchema = z.object({
  id: z.string(),
  stepId: z.string(),
  at: timestamp,
  role: z.string(),
  phase: z.string(),
  round: z.number(),
  lens: z.string().nullable(),
  model: z.string(),
  status: z.enum(['held', 'measured', 'estimated', 'free']),
  costUsd: z.number(),
  holdUsd: z.number(),
  maxTokens: z.number(),
  usage: z.record(z.enum(TOKEN_KINDS), z.number()),
  price: priceSchema.omit({ tiers: true }).describe('As it stood at the hold, in the tier that applied'),
});
export type TicketCall = z.infer<typeof callSchema>;

export const listTicketCalls = endpoint({
  method: 'get',
  path: '/tickets/{id}/calls',
  summary: "List a ticket's calls",
  roles: EVERYONE,
  params: byId,
  query: pageQuery,
  response: page(callSchema).extend({ totalUsd: z.number(), heldUsd: z.number() }),
});

export const getLikelyCost = endpoint({
  method: 'get',
  path: '/repositories/{id}/likely-cost',
  summary: "Estimate a ticket's or an override's cost from the repository's history",
  roles: EVERYONE,
  params: byId,
  query: z.object({
    reason: z.enum(REASONS).optional().describe('For the further cost of overriding this kind of stop'),
    action: z.enum(ACTIONS).optional().describe('Narrows `reason` to overrides by this action'),
  }),
  response: z.object({
    samples: z.number(),
    range: z
      .object({ lowUsd: z.number(), medianUsd: z.number(), highUsd: z.number() })
      .nullable()
      .describe('The 10th, 50th and 90th percentiles. Null when there is too little history'),
  }),
});
