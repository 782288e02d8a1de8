import { randomBytes } from 'node:crypto';
import { deleteSecret, getSecret, putSecret, type SecretName } from '../secrets.ts';
import { signal } from '../signals.ts';
import type { Store } from '../store.ts';
import { pollSoon } from './watches.ts';

type ForgeSecret = { token: string } | { appId: string; privateKey: string };

export interface StoredConnection {
  kind: 'github' | 'gitea';
  url: string;
  owner: string;
  name: string;
  account: string;
  installationId: number | null;
  secret: ForgeSecret;
}

/** The address is sealed with the credentials, so they can only ever be read together with the host they are for. */
export const connectionName = (id: number): SecretName<StoredConnection> => `repository/${id}/forge`;
export const webhookName = (id: number): SecretName<string> => `repository/${id}/webhook`;

export const loadConnection = (store: Store, repositoryId: number) => getSecret(store, connectionName(repositoryId));

export async function saveConnection(store: Store, repositoryId: number, connection: StoredConnection): Promise<void> {
  await putSecret(store, connectionName(repositoryId), connection);
  await store.db.watch.updateMany({ where: { repositoryId }, data: { problem: null, quietUntil: new Date(0) } });
  await pollSoon(store, repositoryId);
  await signal(store.db, ['repository', repositoryId]);
}

export async function removeConnection(store: Store, repositoryId: number): Promise<void> {
  await deleteSecret(store, connectionName(repositoryId));
  await deleteSecret(store, webhookName(repositoryId));
  await signal(store.db, ['repository', repositoryId]);
}

export async function renewWebhookSecret(store: Store, repositoryId: number): Promise<string> {
  const secret = randomBytes(32).toString('hex');
  await putSecret(store, webhookName(repositoryId), secret);
  return secret;
}
