import { createAppAuth } from '@octokit/auth-app';
import { LRUCache } from 'lru-cache';
import { apiUrlOf, type AppKey, type Connection } from './connection.ts';
import { explain } from './errors.ts';
import { octokitFor } from './transport.ts';

/** Each keeps its installation tokens until they are about to expire. */
const apps = new LRUCache<string, ReturnType<typeof createAppAuth>>({ max: 100 });

export function appAuth(url: string, key: AppKey) {
  const id = [url, key.appId, key.privateKey].join('\n');
  const auth =
    apps.get(id) ?? createAppAuth({ ...key, request: octokitFor(apiUrlOf({ kind: 'github', url })).request });
  apps.set(id, auth);
  return auth;
}

/** For the API and for git. An App's token is good for this one repository. */
export async function tokenOf({ secret, url, name, installationId }: Connection): Promise<string> {
  if ('token' in secret) return secret.token;
  const request = { type: 'installation' as const, installationId: installationId ?? 0, repositoryNames: [name] };
  try {
    return (await appAuth(url, secret)(request)).token;
  } catch (error) {
    throw explain(error, new URL(url).host);
  }
}
