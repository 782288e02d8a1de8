import { getSecret, providerKeys, runCacheOf, secretNames, type WorkTicket } from '@capstan/store';
import { redactor } from '@capstan/workspace/gates/index';
import { accessTo } from './forge/access.ts';
import type { Host } from './host.ts';

export type Repository = WorkTicket['repository'];
export type Site = Awaited<ReturnType<typeof openSite>>;

/** A repository as this worker reaches it: its mirror, the keys that work on it needs, and the means to hide them. */
export async function openSite({ store, workspace, config, demo }: Host, repository: Repository, signal: AbortSignal) {
  const { id } = repository;
  const [address, keys, { connection, credentials }, setupSecrets] = await Promise.all([
    repository.demo ? demo.repository() : repository.address,
    // The demo never sees a real key.
    repository.demo ? demo.keys() : providerKeys(store, config.env),
    accessTo(store, repository),
    getSecret(store, secretNames.setup(id)),
  ]);
  const secrets = setupSecrets ?? {};
  const known = [
    keys.anthropic.apiKey,
    keys.openai.apiKey,
    config.encryptionKey,
    ...Object.values({ ...credentials }),
    connection && 'token' in connection.secret ? connection.secret.token : null,
    ...Object.values(secrets),
  ].filter((value) => typeof value === 'string');
  return {
    mirror: workspace.mirror({ id, address, credentials: credentials ?? undefined, demo: repository.demo }),
    connection,
    keys,
    secrets,
    otherSecrets: known,
    redact: redactor(known),
    cache: runCacheOf(store, id),
    signal,
  };
}
