import { z } from 'zod';
import { endpoint, EVERYONE } from './endpoint.ts';
import { byId, done, timestamp } from './fields.ts';

/** An address on the web with no credentials in it. */
export const webAddress = z
  .string()
  .trim()
  .max(2000)
  .pipe(z.url({ protocol: /^https?$/, error: 'Expected an address that begins with https:// or http://' }))
  .refine((url) => !/^https?:\/\/[^/]*@/i.test(url), 'Leave the user name and password out of the address');

const forgeSchema = z.object({
  connection: z
    .object({
      kind: z.enum(['github', 'gitea']).describe('Forgejo counts as gitea'),
      repositoryUrl: z.string(),
      account: z.string(),
      app: z.boolean(),
      webhook: z.boolean().describe('It has a secret for webhooks'),
    })
    .nullable(),
  suggestedUrl: z.string().nullable().describe("The forge that the repository's address points to"),
  polledAt: timestamp.nullable(),
  problem: z.string().nullable().describe('What went wrong in the last poll'),
});
export type ForgeView = z.infer<typeof forgeSchema>;

export const getForge = endpoint({
  method: 'get',
  path: '/repositories/{id}/forge',
  summary: "Read a repository's forge connection",
  roles: EVERYONE,
  params: byId,
  response: forgeSchema,
});

export const connectForge = endpoint({
  method: 'put',
  path: '/repositories/{id}/forge',
  summary: 'Connect a repository to its forge',
  roles: ['admin'],
  params: byId,
  body: z
    .strictObject({
      url: webAddress.optional().describe("The forge's front page, when the repository's address does not give it"),
      token: z
        .string()
        .trim()
        .regex(/^[!-~]{1,1000}$/, 'Paste the token alone: it has no spaces or line breaks')
        .optional(),
      app: z
        .strictObject({
          appId: z
            .string()
            .trim()
            .regex(/^[\w.]{1,100}$/, "Expected the App's ID or client ID"),
          privateKey: z.string().trim().min(1, 'Give the private key').max(20_000),
        })
        .optional(),
    })
    .describe('A token, or a GitHub App'),
  response: forgeSchema,
});

export const disconnectForge = endpoint({
  method: 'delete',
  path: '/repositories/{id}/forge',
  summary: 'Disconnect a repository from its forge',
  roles: ['admin'],
  params: byId,
  response: forgeSchema,
});

export const createWebhookSecret = endpoint({
  method: 'post',
  path: '/repositories/{id}/forge/webhook',
  summary: "Make a new secret for a repository's webhook",
  roles: ['admin'],
  params: byId,
  response: z.object({ url: z.string(), secret: z.string().describe('Shown this once') }),
});

export const receiveWebhook = endpoint({
  method: 'post',
  path: '/webhooks/{id}',
  summary: "Take a signed delivery from a repository's forge",
  roles: 'public',
  params: byId,
  // GitHub's own limit.
  maxBodyBytes: 25 * 2 ** 20,
  response: done,
});

export const askForChanges = endpoint({
  method: 'post',
  path: '/tickets/{id}/changes',
  summary: "Ask for changes to a ticket's pull request",
  roles: ['lead', 'gatekeeper'],
  params: byId,
  body: z.strictObject({ note: z.string().trim().min(1, 'Say what should change').max(16_000) }),
  response: done,
});

export const getIssueFlags = endpoint({
  method: 'get',
  path: '/tickets/{id}/flags',
  summary: 'Read why the ticket of a labelled issue was left as a draft',
  roles: EVERYONE,
  params: byId,
  response: z.object({ flags: z.array(z.string()) }),
});
