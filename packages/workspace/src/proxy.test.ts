import { once } from 'node:events';
import { createServer } from 'node:http';
import { getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { expect, onTestFinished, test, vi } from 'vitest';
import { followProxyVariables } from './proxy.ts';
import { serve } from './testing/registry.ts';

test('calls go through the proxy, except those to this machine', async () => {
  const asked = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    asked.push(url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const before = getGlobalDispatcher();
  onTestFinished(() => (proxy.close(), setGlobalDispatcher(before), void vi.unstubAllEnvs()));
  for (const name of ['https_proxy', 'http_proxy']) vi.stubEnv(name, `127.0.0.1:${proxy.address().port}`);
  await followProxyVariables();

  await expect(fetch('https://model.invalid/')).rejects.toMatchObject({ cause: { message: 'Request was cancelled.' } });
  const local = await serve((_, response) => response.end('direct'));
  expect(await (await fetch(local.url)).text()).toBe('direct');
  expect(asked).toEqual(['model.invalid:443']);

  vi.stubEnv('https_proxy', 'ftp://127.0.0.1');
  await expect(followProxyVariables()).rejects.toThrow('HTTPS_PROXY is not');
});
