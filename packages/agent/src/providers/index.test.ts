import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { familyOf, providerFor, testKey } from './index.ts';

test.each([
  ['claude-sonnet-5-6', {}, 'ANTHROPIC_API_KEY'],
  ['claude-sonnet-5-6', { anthropic: { apiKey: ' ' } }, 'ANTHROPIC_API_KEY'],
  ['claude-sonnet-5-6', { anthropic: { apiKey: 'sk-…' } }, 'a character that no key has'],
  ['openai/gpt', { anthropic: { apiKey: 'key' } }, 'OPENAI_API_KEY'],
  ['openai/gpt', { openai: { baseURL: 'localhost:1234' } }, 'not a URL'],
])('%s with %j names what is missing', (model, endpoints, remedy) => {
  expect(providerFor(model, endpoints)).toEqual({ missing: expect.stringContaining(remedy) });
});

test('a family does not depend on the server', () => {
  const models = [
    'claude-opus-5-6',
    'openai/anthropic/claude-sonnet-5-6',
    'openai/o4-mini',
    'openai/gpt-5',
    'openai/Meta-Llama-3',
  ];
  expect(models.map(familyOf)).toEqual(['claude', 'claude', 'gpt', 'gpt', 'llama']);
});

test.each(['anthropic', 'openai'] as const)(
  'testing an %s key only lists models, and never repeats the key',
  async (name) => {
    const requests: string[] = [];
    const server = createServer(({ method, url, headers }, response) => {
      const key = headers['x-api-key'] ?? headers.authorization?.replace('Bearer ', '');
      requests.push(`${method} ${url?.split('?')[0]}`);
      response.writeHead(key === 'good-key' ? 200 : 401, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ data: [], error: { message: `Refused ${String(key)}` } }));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const baseURL = `http://127.0.0.1:${(server.address() as AddressInfo).port}${name === 'openai' ? '/v1' : ''}`;

    expect(await testKey(name, { apiKey: 'good-key\n', baseURL })).toEqual({ ok: true });
    expect(await testKey(name, { apiKey: 'bad-key', baseURL })).toEqual({
      ok: false,
      problem: expect.stringMatching(/refused the API key[^]*Refused \[key\]/),
    });
    expect(requests).toEqual(['GET /v1/models', 'GET /v1/models']);
  },
);
