import { createPrivateKey } from 'node:crypto';
import { z } from 'zod';
import { openApi, type Api } from './api.ts';
import {
  isGitHubCloud,
  placeOf,
  type AppKey,
  type Connection,
  type ForgeKind,
  type ForgeSecret,
} from './connection.ts';
import { ForgeError, when } from './errors.ts';
import { appAuth } from './tokens.ts';
import { withTimeout } from './transport.ts';

export interface ConnectRequest {
  /** The repository's git address. */
  address: string;
  /** The forge's front page, when the address does not give it. */
  url?: string;
  secret: ForgeSecret;
}

export type Connected = { kind: 'connected'; connection: Connection } | { kind: 'refused'; message: string };

const APP_NEEDS = [
  ['contents', 'Contents', 'write'],
  ['pull_requests', 'Pull requests', 'write'],
  ['issues', 'Issues', 'write'],
  ['checks', 'Checks', 'read'],
  ['statuses', 'Commit statuses', 'read'],
  ['actions', 'Actions', 'read'],
] as const;

const refused = (message: string): Connected => ({ kind: 'refused', message });

const lacking = (who: string, missing: string[]) =>
  refused(`${who} lacks ${missing.length === 1 ? 'a permission' : 'permissions'}: ${missing.join('; ')}.`);

/** Finds the forge behind an address and checks that the credentials allow all that Capstan does there. */
export async function connectForge({ address, url, secret }: ConnectRequest, signal: AbortSignal): Promise<Connected> {
  const found = placeOf(address);
  if (!found) return refused("The repository's address names no forge. Add it by its HTTPS or SSH address.");
  const place = { ...found, url: url?.replace(/\/+$/, '') ?? found.url };
  try {
    const connection = { ...place, kind: await kindAt(place.url, signal), account: '', installationId: null, secret };
    if ('token' in secret) return await connectToken(openApi(connection, { signal }));
    return connection.kind === 'github'
      ? await connectApp(connection, secret, signal)
      : refused('Gitea and Forgejo take a token, not an App.');
  } catch (error) {
    if (error instanceof ForgeError) return refused(error.message);
    throw error;
  }
}

/** Asked without the token, which goes nowhere until something there answers as a forge. */
async function kindAt(url: string, signal: AbortSignal): Promise<ForgeKind> {
  if (isGitHubCloud(url)) return 'github';
  const answersAt = async (path: string, sign: RegExp) => {
    const response = await fetch(url + path, { signal: withTimeout(signal), redirect: 'manual' });
    return sign.test(await response.text()) && !!response.headers.get('content-type')?.includes('json');
  };
  const remedy = "Give the address of the forge's front page.";
  try {
    // A private forge refuses to answer, but in words of its own.
    if (await answersAt('/api/v1/version', /"version"|Only signed in user|\/api\/swagger/)) return 'gitea';
    if (await answersAt('/api/v3/meta', /"verifiable_password_authentication"|"documentation_url"/)) return 'github';
  } catch {
    throw new ForgeError(`Nothing answers at ${url}. ${remedy}`, 0);
  }
  throw new ForgeError(`${url} does not answer as GitHub, Gitea or Forgejo does. ${remedy}`, 0);
}

async function connectToken(api: Api): Promise<Connected> {
  const { connection } = api;
  const gitea = connection.kind === 'gitea';
  const user = await api.get('/user', z.object({ login: z.string() })).catch(when(gitea ? [403] : [], null));
  if (!user) return lacking('The token', ['read:user']);

  const repositorySchema = z.object({
    default_branch: z.string(),
    archived: z.boolean().optional(),
    permissions: z.object({ admin: z.boolean(), push: z.boolean() }).optional(),
  });
  const fullName = `${connection.owner}/${connection.name}`;
  const repository = await api.get('', repositorySchema).catch(when([404], null));
  if (!repository)
    return refused(`The token of ${user.login} cannot see ${fullName}. Give it access to that repository.`);
  if (repository.archived) return refused(`${fullName} is archived, and takes no pull requests.`);
  if (!repository.permissions?.push) return lacking(user.login, [`write access to ${fullName}`]);
  if (gitea && !repository.permissions.admin) {
    return lacking(user.login, [`admin access to ${fullName}, without which Gitea does not say who may write to it`]);
  }

  // An empty request creates nothing. It is refused as invalid if the token may write, and as forbidden if not.
  const write = (path: string) => () => api.write('POST', path, z.unknown(), {});
  const read = (path: string) => () => api.get(path, z.unknown(), { per_page: 1 });
  const probes = gitea
    ? { 'write:repository': write('pulls'), 'write:issue': write('issues') }
    : {
        'Contents: write': write('git/refs'),
        'Pull requests: write': write('pulls'),
        'Issues: write': write('issues'),
        'Commit statuses: read': read(`commits/${encodeURIComponent(repository.default_branch)}/statuses`),
        'Actions: read': read('actions/runs'),
      };
  const missing: string[] = [];
  for (const [permission, probe] of Object.entries(probes)) {
    const allowed = await probe()
      .then(() => true, when([400, 404, 409, 410, 422], true))
      .catch(when([403], false));
    if (!allowed) missing.push(permission);
  }
  if (missing.length > 0) return lacking('The token', missing);
  return { kind: 'connected', connection: { ...connection, account: user.login } };
}

async function connectApp(connection: Connection, key: AppKey, signal: AbortSignal): Promise<Connected> {
  try {
    createPrivateKey(key.privateKey);
  } catch {
    return refused("That is not a private key. Give the whole .pem file from the App's settings.");
  }
  const { token } = await appAuth(connection.url, key)({ type: 'app' });
  const schema = z.object({ id: z.number(), app_slug: z.string(), permissions: z.record(z.string(), z.string()) });
  const installation = await openApi({ ...connection, secret: { token } }, { signal })
    .get('installation', schema)
    .catch(when([404], null));
  if (!installation) return refused(`The App is not installed on ${connection.owner}/${connection.name}.`);

  const missing = APP_NEEDS.filter(
    ([name, , level]) => ![level, 'write'].includes(installation.permissions[name] ?? ''),
  );
  if (missing.length > 0)
    return lacking(
      'The App',
      missing.map(([, name, level]) => `${name}: ${level}`),
    );
  const account = `${installation.app_slug}[bot]`;
  return { kind: 'connected', connection: { ...connection, account, installationId: installation.id } };
}
