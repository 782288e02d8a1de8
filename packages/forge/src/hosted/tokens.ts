import { createAppAuth } from '@octokit/auth-app';
import { LRUCache } from 'lru-cache';
import { apiUrlOf, type AppKey, type Connection } from './connection.ts';
import { explain } from './errors.ts';
import { octokitFor } from './transport.ts';

/** A step takes git's token once, when it starts, and may wait out an outage before it pushes. */
const LEAST_LIFE_MS = 40 * 60_000;

/** GitHub may answer 401 to a token until all its servers have heard of it. */
const REPLICATION_MS = 5000;

/** Each keeps its installation tokens until they are about to expire. */
const apps = new LRUCache<string, ReturnType<typeof createAppAuth>>({ max: 100 });

export function appAuth(url: string, key: AppKey) {
  const id = [url, key.appId, key.privateKey].join('\n');
  const auth =
    apps.get(id) ?? createAppAuth({ ...key, request: octokitFor(apiUrlOf({ kind: 'github', url })).request });
  apps.set(id, auth);
  return auth;
}

/** For the API and for git. An App's token is good for this one repository, and may be unknown until `knownAt`. */
export async function tokenOf(connection: Connection): Promise<{ token: string; knownAt: number }> {
  const { secret, url, name, installationId } = connection;
  if ('token' in secret) return { token: secret.token, knownAt: 0 };
  const request = { type: 'installation' as const, installationId: installationId ?? 0, repositoryNames: [name] };
  const auth = appAuth(url, secret);
  try {
    const kept = await auth(request);
    const isStale = Date.parse(kept.expiresAt) - Date.now() < LEAST_LIFE_MS;
    const { token, createdAt } = isStale ? await auth({ ...request, refresh: true }) : kept;
    return { token, knownAt: Date.parse(createdAt) + REPLICATION_MS };
  } catch (error) {
    throw explain(error, new URL(url).host);
  }
}
