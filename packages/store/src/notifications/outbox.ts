import { toJson } from '../json.ts';
import type { Db, Store } from '../store.ts';
import { compose, keyOf, type Notification } from './message.ts';

const LOG_DAYS = 30;

/** Call it in the transaction that makes the news true. Calling it again for one occasion adds nothing. */
export async function enqueueNotification(tx: Db, notification: Notification): Promise<void> {
  const topic = notification.kind === 'reminder' ? 'escalation' : notification.kind;
  const key = keyOf(notification);
  // The lock keeps a channel that is being removed from failing the caller's transaction.
  const channels = await tx.$queryRaw<{ id: number }[]>`
    SELECT id FROM notification_channels WHERE ${topic} = ANY (topics) FOR KEY SHARE`;
  const message = channels.length > 0 && (await compose(tx, notification));
  if (!message) return;
  await tx.delivery.createMany({
    data: channels.map(({ id }) => ({ channelId: id, key, message: toJson(message) })),
    skipDuplicates: true,
  });
}

/** Reminds of what has waited a day, and forgets deliveries too old to matter. */
export async function sweepNotifications({ db }: Store): Promise<void> {
  const waiting = await db.$queryRaw<{ id: number }[]>`
    SELECT id FROM escalations e
    WHERE "resolvedAt" IS NULL
      AND "createdAt" BETWEEN now() - make_interval(days => ${LOG_DAYS}) AND now() - interval '1 day'
      AND EXISTS (
        SELECT 1 FROM notification_channels c
        WHERE 'escalation' = ANY (topics)
          AND NOT EXISTS (SELECT 1 FROM deliveries WHERE "channelId" = c.id AND key = 'reminder/' || e.id))
    ORDER BY id`;
  for (const { id } of waiting) await enqueueNotification(db, { kind: 'reminder', escalationId: id });
  await db.$executeRaw`DELETE FROM deliveries WHERE "createdAt" < now() - make_interval(days => ${LOG_DAYS})`;
}
