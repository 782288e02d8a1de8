import { randomBytes, randomUUID } from 'node:crypto';
import type { NotificationChannel } from '../generated/client.ts';
import { toJson } from '../json.ts';
import { pageById, pageOf, type PageRequest } from '../queries/page.ts';
import { deleteSecret, getSecret, putSecret, type SecretName } from '../secrets.ts';
import type { Store } from '../store.ts';
import type { Message, NotificationTopic } from './message.ts';

type ChannelKind = 'slack' | 'webhook';

/** Whoever has a Slack webhook's address can post with it, so the address is a secret too. */
export type Destination = { kind: 'slack'; url: string } | { kind: 'webhook'; url: string; signingKey: string };

const destinationName = (id: number): SecretName<Destination> => `notifications/${id}`;

const view = ({ id, kind, name, host, topics }: NotificationChannel) => ({
  id: String(id),
  kind: kind as ChannelKind,
  name,
  host,
  topics: topics as NotificationTopic[],
});

export async function addChannel(
  store: Store,
  { kind, name, url, topics }: { kind: ChannelKind; name: string; url: string; topics: NotificationTopic[] },
) {
  const signingKey = `whsec_${randomBytes(32).toString('base64')}`;
  // It hears of nothing until its address is stored.
  const { id } = await store.db.notificationChannel.create({
    data: { kind, name, host: new URL(url).host, topics: [] },
  });
  await putSecret(store, destinationName(id), kind === 'slack' ? { kind, url } : { kind, url, signingKey });
  const channel = await store.db.notificationChannel.update({ where: { id }, data: { topics } });
  return { ...view(channel), signingKey: kind === 'webhook' ? signingKey : null };
}

export const destinationOf = (store: Store, channelId: number) => getSecret(store, destinationName(channelId));

export const listChannels = async ({ db }: Store, page: PageRequest) =>
  pageOf(await db.notificationChannel.findMany(pageById(page, 'asc')), page.limit, view);

export async function setTopics({ db }: Store, id: number, topics: NotificationTopic[]) {
  const [channel] = await db.notificationChannel.updateManyAndReturn({ where: { id }, data: { topics } });
  return channel && view(channel);
}

/** False when there is no such channel. */
export async function removeChannel(store: Store, id: number): Promise<boolean> {
  const { count } = await store.db.notificationChannel.deleteMany({ where: { id } });
  await deleteSecret(store, destinationName(id));
  return count > 0;
}

const TEST: Message = {
  type: 'test',
  headline: 'A test from Capstan',
  text: 'An admin is checking that this channel works.',
  path: '/settings/notifications',
  data: {},
};

/** False when there is no such channel. */
export async function enqueueTest({ db }: Store, channelId: number): Promise<boolean> {
  if (!(await db.notificationChannel.findUnique({ where: { id: channelId } }))) return false;
  await db.delivery.create({ data: { channelId, key: `test/${randomUUID()}`, message: toJson(TEST) } });
  return true;
}
