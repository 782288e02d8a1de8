import { WrongKeyError } from '@capstan/store';
import { dashboardUrl } from '@capstan/store/forge/links';
import { destinationOf } from '@capstan/store/notifications/channels';
import {
  claimDeliveries,
  recordAttempt,
  type Attempt,
  type ClaimedDelivery,
} from '@capstan/store/notifications/deliveries';
import type { Host } from '../host.ts';
import { requestFor } from './requests.ts';

const TIMEOUT_MS = 10_000;

/** The waits between attempts. Together they outlast a night. */
const RETRY_SECONDS = [5, 30, 120, 600, 3600, 4 * 3600, 12 * 3600];

type Sender = Pick<Host, 'store' | 'config'>;

/** Sends what is due. A worker that dies before it records an attempt leaves it to be sent again. */
export async function deliverNotifications(host: Sender, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const due = await claimDeliveries(host.store);
    if (due.length === 0) return;
    await Promise.all(due.map(async (delivery) => recordAttempt(host.store, delivery, await attempt(host, delivery))));
  }
}

async function attempt({ store, config }: Sender, delivery: ClaimedDelivery): Promise<Attempt> {
  const later = (error: string, askedSeconds = 0): Attempt => {
    const wait = RETRY_SECONDS[delivery.attempts - 1];
    if (wait === undefined) return { status: 'failed', error };
    return { status: 'pending', error, retryInSeconds: Math.max(wait, Math.min(askedSeconds, 86_400)) };
  };

  const dashboard = await dashboardUrl(store, config.env.CAPSTAN_URL);
  try {
    const destination = await destinationOf(store, delivery.channelId);
    if (!destination) return { status: 'failed', error: 'The channel has no address. Add it again.' };
    const request = { ...requestFor(destination, delivery, dashboard), signal: AbortSignal.timeout(TIMEOUT_MS) };
    const { ok, status, statusText, headers, body } = await fetch(destination.url, {
      ...request,
      method: 'POST',
      redirect: 'manual',
    });
    await body?.cancel();
    if (ok) return { status: 'delivered' };
    const answered = `The receiver answered ${status} ${statusText}`.trim();
    if (status >= 500 || status === 408 || status === 429)
      return later(`${answered}.`, Number(headers.get('retry-after')) || 0);
    return { status: 'failed', error: `${answered}. Check the channel's address.` };
  } catch (error) {
    return later(error instanceof WrongKeyError ? error.message : `The receiver did not answer (${causeOf(error)}).`);
  }
}

/** Only the code: an error's message may hold the address, which is a secret. */
function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return 'unknown cause';
  return error.cause instanceof Error && 'code' in error.cause ? String(error.cause.code) : error.name;
}
