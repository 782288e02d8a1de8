import { createHash } from 'node:crypto';
import { freePort } from '@capstan/store/cluster';
import { createEmulator } from 'emulate';
import { onTestFinished } from 'vitest';
import { openApi, type Caller } from '../hosted/api.ts';
import type { Connection } from '../hosted/connection.ts';
import { startServer, type Received } from './server.ts';

export const APP_PERMISSIONS = {
  contents: 'write',
  pull_requests: 'write',
  issues: 'write',
  checks: 'read',
  statuses: 'read',
  actions: 'read',
};

type Answer = (request: Received) => Response | undefined | Promise<Response | undefined>;

/**
 * GitHub's emulator, served as an Enterprise Server with the private repository owner/shop. The server in front adds
 * ETags, which the emulator lacks, and `when` lets a test answer for it.
 */
export async function startGitHub(permissions: object = APP_PERMISSIONS) {
  const people = ['owner', 'bot', 'writer', 'reader'];
  const installations = [{ installation_id: 70, account: 'owner' }];
  const emulator = await createEmulator({
    service: 'github',
    port: await freePort(),
    seed: {
      tokens: Object.fromEntries(people.map((login) => [`token-of-${login}`, { login }])),
      github: {
        users: people.map((login) => ({ login })),
        repos: [{ owner: 'owner', name: 'shop', private: true, auto_init: true }],
        apps: [{ app_id: 7, slug: 'capstan', name: 'Capstan', permissions, installations }],
      },
    },
  });
  onTestFinished(() => emulator.close());
  const behind = emulator.url.replace('localhost', '127.0.0.1');

  const answers: [RegExp, Answer][] = [[/^GET .*\/statuses/, () => Response.json([])]];
  const front = await startServer(async (request) => {
    for (const [pattern, answer] of answers) {
      const own = pattern.test(`${request.method} ${request.url}`) && (await answer(request));
      if (own) return own;
    }
    const { method, url, body, headers } = request;
    const sent = { authorization: headers.authorization ?? '', 'content-type': 'application/json' };
    const response = await fetch(behind + url.replace('/api/v3', ''), {
      method,
      headers: sent,
      body: body || undefined,
    });
    const text = await response.text();
    const etag = `"${createHash('sha1').update(text).digest('hex')}"`;
    if (headers['if-none-match'] === etag) return new Response(null, { status: 304 });
    // The emulator's links name its own port, which is another origin than the one that the token is for.
    const link = (response.headers.get('link') ?? '').replaceAll('/repos/', '/api/v3/repos/');
    const kept = { etag, link, 'content-type': response.headers.get('content-type') ?? '' };
    return new Response(text || null, { status: response.status, headers: kept });
  });

  const by = (login: string) => async (method: string, path: string, data?: object) => {
    const headers = { authorization: `token token-of-${login}`, 'content-type': 'application/json' };
    const response = await fetch(`${behind}/repos/owner/shop/${path}`, { method, headers, body: JSON.stringify(data) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  };
  for (const [login, permission] of Object.entries({ bot: 'push', writer: 'push', reader: 'pull' })) {
    await by('owner')('PUT', `collaborators/${login}`, { permission });
  }

  const place = { kind: 'github', url: front.url, owner: 'owner', name: 'shop' };
  const connection = {
    ...place,
    account: 'bot',
    installationId: null,
    secret: { token: 'token-of-bot' },
  } as Connection;
  return {
    ...front,
    address: `${front.url}/owner/shop.git`,
    app: { appId: '7', privateKey: emulator.generatedSecrets[0].value },
    by,
    when: (pattern: RegExp, answer: Answer) => void answers.unshift([pattern, answer]),
    api: (caller: Partial<Caller> = {}) => openApi(connection, { signal: new AbortController().signal, ...caller }),
  };
}
