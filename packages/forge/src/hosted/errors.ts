import { RequestError } from '@octokit/request-error';
import { clip, oneLine } from '../text.ts';

export const GONE = [404, 410];

const WAIT_MS = { first: 60_000, longest: 3_600_000, forgottenAfter: 300_000 };

/** For each host, the last wait for a limit that named no end. */
const waits = new Map<string, { lengthMs: number; until: number }>();

/** Its message is fit to show, and it keeps nothing of the request. Status 0 is no answer at all. */
export class ForgeError extends Error {
  readonly status: number;
  /** When a rate limit ends. */
  readonly retryAt: Date | null;

  constructor(message: string, status: number, retryAt: Date | null = null) {
    super(message);
    this.status = status;
    this.retryAt = retryAt;
  }

  /** Trying again later may work, with nothing changed. */
  get passing(): boolean {
    return this.retryAt !== null || this.status === 0 || this.status >= 500;
  }
}

/** As in `await read().catch(when([404], null))`. A rate limit is never taken for a refusal. */
export const when =
  <T>(statuses: number[], fallback: T) =>
  (error: unknown): T => {
    if (error instanceof ForgeError && !error.passing && statuses.includes(error.status)) return fallback;
    throw error;
  };

export function explain(error: unknown, host: string, token = ''): unknown {
  if (!(error instanceof RequestError)) return error;
  const { response, request, status } = error;
  const said = clip(oneLine(token ? error.message.replaceAll(token, '[token]') : error.message), 300);
  if (!response) return new ForgeError(`${host} does not answer: ${said}`, 0);

  const retryAt = endOfLimit(error, host);
  if (retryAt)
    return new ForgeError(`The rate limit of ${host} lasts until ${retryAt.toISOString()}.`, status, retryAt);
  if (status === 401) {
    return new ForgeError(`${host} refuses the credentials. Connect the repository's forge with new ones.`, status);
  }
  const needs = response.headers['x-accepted-github-permissions'];
  const remedy = status === 403 && needs ? `. Grant the permission ${needs}` : '';
  const call = `${request.method} ${new URL(request.url).pathname}`;
  return new ForgeError(`${host} answered ${status} to ${call}: ${said}${remedy}`, status);
}

/** In the order that GitHub's documentation gives. */
function endOfLimit({ status, response, message }: RequestError, host: string): Date | null {
  if (!response || (status !== 403 && status !== 429)) return null;
  const { 'retry-after': after, 'x-ratelimit-remaining': left, 'x-ratelimit-reset': reset } = response.headers;
  if (Number(after) > 0) return new Date(Date.now() + Number(after) * 1000);
  if (left === '0' && Number(reset) > 0) return new Date(Math.max(Number(reset) * 1000, Date.now()) + 1000);
  return status === 429 || /rate limit/i.test(message) ? backOff(host) : null;
}

function backOff(host: string): Date {
  const now = Date.now();
  const last = waits.get(host);
  if (last && now < last.until) return new Date(last.until);
  const persists = last && now < last.until + WAIT_MS.forgottenAfter;
  const lengthMs = persists ? Math.min(2 * last.lengthMs, WAIT_MS.longest) : WAIT_MS.first;
  waits.set(host, { lengthMs, until: now + lengthMs });
  return new Date(now + lengthMs);
}
