import { expect, test } from 'vitest';
import { fullPath, PERSON_ROLES, type Endpoint } from '../contract/endpoint.ts';
import { createTestApi, TEST_URL } from '../testing/api.ts';
import { ROUTES } from './index.ts';

const endpoints = ROUTES.map(({ endpoint }) => endpoint);
const guarded = endpoints.filter(({ roles }) => roles !== 'public');
const nameOf = (endpoint: Endpoint) => `${endpoint.method} ${fullPath(endpoint)}`;

async function statusOf(app, endpoint: Endpoint, token?: string, { id = '99999', query = '', body = '{}' } = {}) {
  const response = await app.request(TEST_URL + fullPath(endpoint).replace(/\{\w+\}/g, id) + query, {
    method: endpoint.method.toUpperCase(),
    headers: token ? { authorization: `Bearer ${token}` } : {},
    body: endpoint.method === 'get' ? undefined : body,
  });
  await response.body?.cancel();
  return response.status;
}

test('every route admits the roles that it names, and nobody else', async () => {
  const { app, tokens } = await createTestApi();
  const seen = {};
  const expected = {};
  for (const endpoint of guarded) {
    for (const role of [...PERSON_ROLES, 'nobody', 'revoked']) {
      const status = await statusOf(app, endpoint, role === 'revoked' ? 'capstan_unknown' : tokens[role]);
      const key = `${nameOf(endpoint)} as ${role}`;
      seen[key] = status === 401 || status === 403 || status >= 500 ? status : 'admitted';
      expected[key] = !tokens[role] ? 401 : role === 'admin' || endpoint.roles.includes(role) ? 'admitted' : 403;
    }
  }
  expect(seen).toEqual(expected);
});

test('who may change what is as the docs say', () => {
  const may = (name: string) => guarded.find((endpoint) => nameOf(endpoint) === name)?.roles;
  expect(may('post /api/v1/tickets')).toEqual(['lead']);
  expect(may('post /api/v1/inbox/{id}/resolve')).toEqual(['gatekeeper']);
  for (const name of [
    'post /api/v1/invitations',
    'put /api/v1/people/{id}/roles',
    'post /api/v1/people/{id}/sign-in-link',
    'put /api/v1/providers/{provider}',
    'patch /api/v1/settings',
    'patch /api/v1/repositories/{id}',
    'get /api/v1/audit',
  ]) {
    expect(may(name), name).toEqual(['admin']);
  }
});

test('only sign-in, health and webhooks are open, and no route is mounted twice or unlisted', async () => {
  const { app } = await createTestApi();
  const open = endpoints.filter(({ roles }) => roles === 'public').map(({ path }) => path.split('/')[1]);
  expect(open.filter((area) => !['auth', 'health', 'webhooks'].includes(area))).toEqual([]);
  expect(new Set(endpoints.map(nameOf)).size).toBe(endpoints.length);
  // The other two are the OpenAPI document and the answer for unknown paths.
  expect(app.routes.length).toBe(endpoints.length + 2);
  for (const path of ['/api/v1', '/api/v1/nothing', '/api/v1/tickets/']) {
    expect((await app.request(path)).status).toBe(401);
  }
  expect((await app.request('/api/auth/sign-up/email', { method: 'POST', body: '{}' })).status).toBe(404);
});

test('no malformed id, cursor or body makes a route fail', async () => {
  const { app, tokens } = await createTestApi();
  const inputs = [
    ...['abc', '-1', '0', '1.5', '2147483648', '9'.repeat(30), '%00', '%ED%A0%80', '%'].map((id) => ({ id })),
    ...['?cursor=x', '?cursor=%00', '?limit=0', '?limit=1e9', '?search=%00&label=%00'].map((query) => ({ query })),
    ...['null', '[]', '{', '"\\u0000"', '['.repeat(100_000) + ']'.repeat(100_000)].map((body) => ({ body })),
  ];
  const failed: string[] = [];
  for (const endpoint of endpoints.filter(({ path }) => path !== '/health')) {
    for (const input of inputs) {
      if ('id' in input ? !endpoint.params : 'query' in input ? !endpoint.query : endpoint.method === 'get') continue;
      const status = await statusOf(app, endpoint, tokens.admin, input);
      if (status >= 500) failed.push(`${nameOf(endpoint)} ${JSON.stringify(input).slice(0, 50)}`);
    }
  }
  expect(failed).toEqual([]);
});

test('the OpenAPI document is open and describes every route', async () => {
  const { app } = await createTestApi();
  const { openapi, paths } = await (await app.request('/api/openapi.json')).json();
  expect(openapi).toBe('3.1.0');
  for (const endpoint of endpoints) expect(paths[fullPath(endpoint)][endpoint.method].summary).toBe(endpoint.summary);
  const { schema } = paths['/api/v1/tickets'].post.requestBody.content['application/json'];
  expect(schema.required.sort()).toEqual(['repositoryId', 'title']);
  expect(schema.properties.repositoryId.type).toBe('string');
});
