import type { Attempt, Fault, ModelRequest, Reply } from './provider.ts';

const QUOTA = /spend_limit|insufficient_quota|billing_error|credit balance|usage limits/i;
/** Sent as a 400, though they are about the account and so stop every ticket alike. */
const ACCOUNT =
  /organization_on_hold|key_creator_not_member|cmek_(key_disabled|key_network_blocked|not_approved)|inference_geo_required/;
const TOO_LONG = /prompt is too long|context[_ ](length|window|size|limit)/i;
/** Sent as a 429, though no wait makes one request fit in the account's tokens a minute. */
const OVER_RATE_LIMIT = /request too large/i;
const INVALID = /\binvalid_(request_error|prompt|image)/;
const NEVER_CONNECTED = /^(ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT|UNABLE_TO_VERIFY|ERR_SSL_WRONG_VERSION/;

const CUT_STREAM: Fault = { kind: 'passing', message: 'The reply ended midway.', billable: true };

/** An error in the provider's own words. It has no status when it came inside the stream. */
export interface Reported {
  status: number | undefined;
  message: string;
  /** The vendor's type and code for the error. */
  labels: unknown[];
  headers: Headers | undefined;
}

/** Makes one request with `ask`, which gives null for a stream that ended early and may announce its start often. */
export async function attemptAt(
  request: ModelRequest,
  ask: (request: ModelRequest) => Promise<Reply | null>,
  reportIn: (error: unknown) => Reported | null,
): Promise<Attempt> {
  let begun = false;
  const onReplyBegun = () => {
    if (!begun) request.onReplyBegun?.();
    begun = true;
  };
  try {
    const reply = await ask({ ...request, onReplyBegun });
    return reply ? { reply } : { fault: CUT_STREAM };
  } catch (error) {
    const fault = faultOf(error, reportIn(error));
    return { fault: { ...fault, billable: fault.billable || begun } };
  }
}

/** For a reply that has not begun. If the provider itself reported the error, the model never ran. */
export function faultOf(error: unknown, reported: Reported | null): Fault {
  if (!reported) return transportFault(error);
  const { status, message, labels, headers } = reported;
  const named = kindOf(status, `${labels.join(' ')} ${message}`);
  const kind = named === 'rejected' && headers?.get('x-should-retry') === 'true' ? 'passing' : named;
  return { kind, message, billable: false, retryAfterMs: retryAfterMs(headers) };
}

function kindOf(status: number | undefined, said: string): Fault['kind'] {
  if (status === 402 || QUOTA.test(said)) return 'quota';
  if (status === 404 || said.includes('model_not_found')) return 'model';
  if (status === 401 || status === 403 || ACCOUNT.test(said)) return 'key';
  if (OVER_RATE_LIMIT.test(said)) return 'rejected';
  if (status && (status >= 500 || [408, 409, 429].includes(status))) return 'passing';
  if (status === 413 || TOO_LONG.test(said)) return 'too_long';
  return status || INVALID.test(said) ? 'rejected' : 'passing';
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const exactMs = Number(headers?.get('retry-after-ms'));
  if (exactMs > 0) return exactMs;
  const value = headers?.get('retry-after');
  if (!value) return undefined;
  const delayMs = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return delayMs >= 0 ? delayMs : undefined;
}

class Unreachable extends Error {}

/** The SDKs report a connection that timed out like a reply that did, though only the second can be billed. */
export const fetchOrUnreachable: typeof fetch = (input, init) =>
  fetch(input, init).catch((error: unknown) => {
    const causes = causesOf(error);
    const proxyStatus = /Proxy response \((\d+)\)/.exec(causes.join())?.[1];
    if (proxyStatus) throw new Unreachable(`No connection was made (the proxy answered ${proxyStatus})`);
    const failure = causes.find(({ code = '', syscall }) => syscall === 'connect' || NEVER_CONNECTED.test(code));
    // The SDKs drop any error whose text speaks of a timeout.
    throw failure
      ? new Unreachable(`No connection was made (${failure.code?.replace(/TIMED?OUT/, 'NO_ANSWER')})`)
      : error;
  });

/** A connection that was never made, or one that broke. */
function transportFault(error: unknown): Fault {
  const chain = causesOf(error);
  const message = [...new Set(chain.map((link) => link.message).filter(Boolean))].join(': ');
  return { kind: 'passing', message, billable: !chain.some((link) => link instanceof Unreachable) };
}

function causesOf(error: unknown): NodeJS.ErrnoException[] {
  if (!(error instanceof Error)) return [];
  const inner: unknown[] = error instanceof AggregateError ? error.errors : [error.cause];
  return [error, ...inner.flatMap(causesOf)];
}

const ADVICE: Record<Fault['kind'], (provider: string, model: string) => string> = {
  key: (provider) => `The ${provider} provider refused the API key. Set a valid key, then retry.`,
  quota: (provider) => `The ${provider} account has no quota left. Add credit or raise its limit, then retry.`,
  model: (provider, model) =>
    `The ${provider} provider does not know the model ${model}. Check its name and the provider's address.`,
  passing: (provider) => `The ${provider} provider kept failing. Check its status and address, then retry.`,
  too_long: (_, model) => `The turn outgrew the context window of ${model}.`,
  rejected: (provider, model) => `The ${provider} provider rejected a request for ${model}.`,
};

/** The cause and the remedy on the first line, then the provider's own words. */
export const explain = (fault: Fault, provider: string, model: string): string =>
  `${ADVICE[fault.kind](provider, model)}\n${fault.message.slice(0, 2000)}`;
