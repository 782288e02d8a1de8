import { fromJson, storable } from '../json.ts';
import { pageById, pageOf, type PageRequest } from '../queries/page.ts';
import type { Store } from '../store.ts';
import type { Message } from './message.ts';

/** Longer than an attempt may take. After it, a dead worker's delivery is another's. */
const CLAIM_SECONDS = 30;

type DeliveryStatus = 'pending' | 'delivered' | 'failed';

export interface ClaimedDelivery {
  id: number;
  channelId: number;
  message: Message;
  /** This one included. */
  attempts: number;
  createdAt: Date;
}

export type Attempt =
  | { status: 'delivered' }
  | { status: 'pending'; error: string; retryInSeconds: number }
  | { status: 'failed'; error: string };

/** The oldest that is due of each channel, so that no receiver gets a flood. */
export const claimDeliveries = ({ db }: Store) => db.$queryRaw<ClaimedDelivery[]>`
  UPDATE deliveries SET attempts = attempts + 1, "dueAt" = now() + make_interval(secs => ${CLAIM_SECONDS})
  WHERE status = 'pending' AND "dueAt" <= now() AND id IN (
    SELECT min(id) FROM deliveries WHERE status = 'pending' AND "dueAt" <= now() GROUP BY "channelId")
  RETURNING id, "channelId", message, attempts, "createdAt"`;

export async function recordAttempt({ db }: Store, { id, attempts }: ClaimedDelivery, attempt: Attempt): Promise<void> {
  const error = attempt.status === 'delivered' ? null : storable(attempt.error);
  const wait = attempt.status === 'pending' ? attempt.retryInSeconds : 0;
  await db.$executeRaw`
    UPDATE deliveries SET status = ${attempt.status}, error = ${error}, "dueAt" = now() + make_interval(secs => ${wait})
    WHERE id = ${id} AND attempts = ${attempts}`;
}

/** False unless the delivery had been given up. */
export async function deliverAgain({ db }: Store, id: number): Promise<boolean> {
  return (await db.delivery.updateMany({ where: { id, status: 'failed' }, data: { status: 'pending' } })).count > 0;
}

export async function listDeliveries({ db }: Store, page: PageRequest) {
  const rows = await db.delivery.findMany({
    ...pageById(page, 'desc'),
    include: { channel: { select: { name: true } } },
  });
  return pageOf(rows, page.limit, ({ id, channel, message, status, attempts, error, createdAt, dueAt }) => {
    const { headline, path } = fromJson<Message>(message);
    return {
      id: String(id),
      channel: channel.name,
      headline,
      path,
      status: status as DeliveryStatus,
      attempts,
      error,
      createdAt: createdAt.toISOString(),
      nextAttemptAt: status === 'pending' ? dueAt.toISOString() : null,
    };
  });
}
