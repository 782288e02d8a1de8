import { z } from 'zod';
import { endpoint } from './endpoint.ts';
import { byId, done, page, pageQuery, timestamp } from './fields.ts';
import { webAddress } from './forge.ts';

const topicsSchema = z.array(z.enum(['escalation', 'pull_request', 'budget_warning'])).max(3);
const kindSchema = z.enum(['slack', 'webhook']);

const channelSchema = z.object({
  id: z.string(),
  kind: kindSchema,
  name: z.string(),
  host: z.string().describe('The rest of the address is a secret'),
  topics: topicsSchema,
});
export type Channel = z.infer<typeof channelSchema>;

const deliverySchema = z.object({
  id: z.string(),
  channel: z.string(),
  headline: z.string(),
  path: z.string().describe("The item's page on the dashboard"),
  status: z.enum(['pending', 'delivered', 'failed']),
  attempts: z.number(),
  error: z.string().nullable(),
  createdAt: timestamp,
  nextAttemptAt: timestamp.nullable(),
});
export type Delivery = z.infer<typeof deliverySchema>;

export const listChannels = endpoint({
  method: 'get',
  path: '/notifications/channels',
  summary: 'List notification channels',
  roles: ['admin'],
  query: pageQuery,
  response: page(channelSchema),
});

export const addChannel = endpoint({
  method: 'post',
  path: '/notifications/channels',
  summary: 'Add a notification channel',
  roles: ['admin'],
  body: z.strictObject({
    kind: kindSchema,
    name: z.string().trim().min(1, 'Give the channel a name').max(100),
    url: webAddress,
    topics: topicsSchema.default(['escalation', 'pull_request', 'budget_warning']),
  }),
  response: channelSchema.extend({ signingKey: z.string().nullable().describe("A webhook's, shown this once") }),
});

export const updateChannel = endpoint({
  method: 'patch',
  path: '/notifications/channels/{id}',
  summary: 'Choose what a notification channel hears of',
  roles: ['admin'],
  params: byId,
  body: z.strictObject({ topics: topicsSchema }),
  response: channelSchema,
});

export const removeChannel = endpoint({
  method: 'delete',
  path: '/notifications/channels/{id}',
  summary: 'Remove a notification channel',
  roles: ['admin'],
  params: byId,
  response: done,
});

export const testChannel = endpoint({
  method: 'post',
  path: '/notifications/channels/{id}/test',
  summary: 'Send a test to a notification channel',
  roles: ['admin'],
  params: byId,
  response: done,
});

export const listDeliveries = endpoint({
  method: 'get',
  path: '/notifications/deliveries',
  summary: 'List deliveries, newest first',
  roles: ['admin'],
  query: pageQuery,
  response: page(deliverySchema),
});

export const retryDelivery = endpoint({
  method: 'post',
  path: '/notifications/deliveries/{id}/retry',
  summary: 'Try a failed delivery again',
  roles: ['admin'],
  params: byId,
  response: done,
});
