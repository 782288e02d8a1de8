import { getSecret, providerKeys, runCacheOf, secretNames, type WorkTicket } from '@capstan/store';
import { redactor } from '@capstan/workspace/gates/index';
import type { Host } from './host.ts';

export type Repository = WorkTicket['repository'];
export type Site = Awaited<ReturnType<typeof openSite>>;

/** A repository as this worker reaches it: its mirror, the keys that work on it needs, and the means to hide them. */
export async function openSite({ store, workspace, config, demo }: Host, repository: Repository, signal: AbortSignal) {
  const { id } = repository;
  const [address, keys, credentials, setupSecrets] = await Promise.all([
    repository.demo ? demo.repository() : repository.address,
    // The demo never sees a real key.
    repository.demo ? demo.keys() : providerKeys(store, config.env),
    getSecret(store, secretNames.git(id)),
    getSecret(store, secretNames.setup(id)),
  ]);
  const secrets = setupSecrets ?? {};
  const known = [
    keys.anthropic.apiKey,
    keys.openai.apiKey,
    config.encryptionKey,
    ...Object.values({ ...credentials }),
    ...Object.values(secrets),
  ].filter((value) => typeof value === 'string');
  return {
    mirror: workspace.mirror({ id, address, credentials: credentials ?? undefined, demo: repository.demo }),
    keys,
    secrets,
    otherSecrets: known,
    redact: redactor(known),
    cache: runCacheOf(store, id),
    signal,
  };
}
