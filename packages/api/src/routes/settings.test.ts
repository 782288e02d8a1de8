import { once } from 'node:events';
import { createServer } from 'node:http';
import { providerKeys } from '@capstan/store';
import { expect, onTestFinished, test } from 'vitest';
import * as settings from '../contract/settings.ts';
import { getStatus } from '../contract/status.ts';
import { createTestApi } from '../testing/api.ts';

const params = { provider: 'anthropic' as const };

/** Lists models for one key only, and notes each key that it is sent. */
async function startProvider(goodKey: string) {
  const keys: string[] = [];
  const server = createServer((request, response) => {
    keys.push(request.headers.authorization!.replace('Bearer ', ''));
    const good = keys.at(-1) === goodKey;
    response.writeHead(good ? 200 : 401, { 'content-type': 'application/json' });
    response.end(JSON.stringify(good ? { data: [] } : { type: 'error', error: { type: 'authentication_error' } }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { keys, baseUrl: `http://127.0.0.1:${server.address().port}` };
}

test("the installation's settings replace the defaults, and a wrong value changes nothing", async () => {
  const api = (await createTestApi()).as('admin');
  const update = (body) => api(settings.updateInstallation, { body });
  const changed = await update({
    layer: { caps: { designStreak: 5 } },
    timeZone: 'europe/berlin',
    publicUrl: 'https://capstan.example.com/',
  });
  expect(settings.getInstallation.response.parse(changed)).toMatchObject({
    timeZone: 'Europe/Berlin',
    publicUrl: 'https://capstan.example.com',
    settings: { caps: { designStreak: 5, designCeiling: 6 } },
    sources: { 'caps.designStreak': 'installation' },
  });
  await expect(update({ timeZone: 'Mars/Olympus', runningLimit: 9 })).rejects.toThrow('is not a time zone');
  await expect(update({ layer: { modle: 'x' } })).rejects.toThrow('modle');
  await expect(update({ publicUrl: 'javascript:alert(1)' })).rejects.toThrow('http or https');
  expect(await update({ transcriptDays: 7 })).toEqual({ ...changed, transcriptDays: 7 });
});

test('a provider key is tested, stored encrypted and never shown again', async () => {
  const apiKey = 'sk-dummy-0123456789';
  const { baseUrl } = await startProvider(apiKey);
  const { as, store, log } = await createTestApi();
  const api = as('admin');
  const tryKey = (body) => api(settings.testProviderKey, { params, body });
  expect((await api(getStatus)).hasKey).toBe(false);
  expect(await tryKey({})).toMatchObject({ ok: false, message: expect.stringMatching(/no anthropic API key/) });
  expect((await tryKey({ apiKey: 'sk-wrong', baseUrl })).ok).toBe(false);

  const stored = await api(settings.storeProviderKey, { params, body: { apiKey: ` ${apiKey}\n`, baseUrl } });
  expect(stored).toMatchObject({ source: 'stored', baseUrl });
  expect([(await tryKey({})).ok, (await api(getStatus)).hasKey]).toEqual([true, true]);
  expect((await providerKeys(store, {})).anthropic).toEqual({ apiKey, baseURL: baseUrl });
  const secrets = (await store.db.secret.findMany()).map(({ ciphertext }) => Buffer.from(ciphertext).toString());
  const seen = [stored, await api(settings.listProviderKeys), await store.db.auditEntry.findMany(), secrets, log];
  expect(JSON.stringify(seen)).not.toContain(apiKey);

  await api(settings.removeProviderKey, { params });
  expect((await api(getStatus)).hasKey).toBe(false);
});

test('the key in use is never sent to an address that comes with the request', async () => {
  const [own, other] = await Promise.all([startProvider('sk-dummy'), startProvider('')]);
  const { as } = await createTestApi({ env: { ANTHROPIC_API_KEY: 'sk-dummy', ANTHROPIC_BASE_URL: own.baseUrl } });
  await as('admin')(settings.testProviderKey, { params, body: { baseUrl: other.baseUrl } });
  expect([own.keys, other.keys]).toEqual([['sk-dummy'], []]);
});
