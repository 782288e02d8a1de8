import type { Fault } from './provider.ts';

const QUOTA = /spend_limit|insufficient_quota|billing_error|credit balance|usage limits/i;
const TOO_LONG = /prompt is too long|context[_ ](length|window|size)|request_too_large/i;
const NEVER_CONNECTED = /^(ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT|UNABLE_TO_VERIFY|ERR_SSL_WRONG_VERSION/;

export const CUT_STREAM: Fault = { kind: 'passing', message: 'The reply ended midway.', billable: true };

interface HttpError {
  status: number;
  message: string;
  /** The vendor's type and code for the error. */
  labels: unknown[];
  headers: Headers | undefined;
}

/** An error status means that the model never ran. */
export function httpFault({ status, message, labels, headers }: HttpError): Fault {
  const kind = kindOf(status, `${labels.join(' ')} ${message}`);
  return { kind, message, billable: false, retryAfterMs: retryAfterMs(headers) };
}

function kindOf(status: number, said: string): Fault['kind'] {
  if (status === 402 || QUOTA.test(said)) return 'quota';
  if (status === 401 || status === 403) return 'key';
  if (status === 404) return 'model';
  if (status >= 500 || [408, 409, 429].includes(status)) return 'passing';
  return status === 413 || TOO_LONG.test(said) ? 'too_long' : 'rejected';
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const value = headers?.get('retry-after');
  if (!value) return undefined;
  const delayMs = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return delayMs >= 0 ? delayMs : undefined;
}

class Unreachable extends Error {}

/** The SDKs report a connection that timed out like a reply that did, though only the second can be billed. */
export const fetchOrUnreachable: typeof fetch = (input, init) =>
  fetch(input, init).catch((error: unknown) => {
    const failure = causesOf(error).find(
      ({ code = '', syscall }) => syscall === 'connect' || NEVER_CONNECTED.test(code),
    );
    // The SDKs drop any error whose text speaks of a timeout.
    throw failure
      ? new Unreachable(`No connection was made (${failure.code?.replace(/TIMED?OUT/, 'NO_ANSWER')})`)
      : error;
  });

/** Any failure without a status: a connection never made, one that broke, or an error event in the stream. */
export function transportFault(error: unknown): Fault {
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
