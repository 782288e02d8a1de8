import { verify } from '@octokit/webhooks-methods';
import { z } from 'zod';
import { LABEL } from './issues.ts';

const payloadSchema = z.object({
  action: z.string().optional(),
  state: z.string().optional(),
  ref: z.string().optional(),
  issue: z.object({ labels: z.array(z.object({ name: z.string() })).nullish() }).nullish(),
  pull_request: z.object({ head: z.object({ ref: z.string() }) }).nullish(),
});

/** GitHub, Gitea and Forgejo all send `X-Hub-Signature-256`. */
export const isSigned = (secret: string, body: string, signature = ''): Promise<boolean> =>
  body && signature ? verify(secret, body, signature) : Promise.resolve(false);

/**
 * A delivery only brings the next poll forward, and the poll reads the facts from the forge. So one that comes
 * twice, late or never does no harm.
 */
export function isWorthAPoll(event: string, body: string): boolean {
  const { action, state, ref, issue, pull_request } = parse(body);
  if (event === 'issues') return !!issue?.labels?.some(({ name }) => name.toLowerCase() === LABEL);
  if (event.startsWith('pull_request')) return !!pull_request?.head.ref.startsWith('capstan/');
  if (event === 'status') return state === 'failure' || state === 'error';
  if (event === 'push') return !!ref?.startsWith('refs/heads/');
  return (event === 'check_run' || event === 'workflow_job') && action === 'completed';
}

/** A webhook can be set to send JSON, or a form with the JSON in one field. */
function parse(body: string): z.infer<typeof payloadSchema> {
  try {
    return payloadSchema.parse(
      JSON.parse(body.startsWith('payload=') ? (new URLSearchParams(body).get('payload') ?? '') : body),
    );
  } catch {
    return {};
  }
}
