import { operatorVariables } from './host-variables.ts';

const LOOPBACK = 'localhost,127.0.0.1,[::1]';

/** Sends this process's `fetch` through the operator's proxy, as git and the package managers do by themselves. */
export async function followProxyVariables(): Promise<void> {
  if (Object.keys(operatorVariables(/^https?_proxy$/i)).length === 0) return;
  const { EnvHttpProxyAgent, setGlobalDispatcher } = await import('undici');
  const direct = process.env.no_proxy ?? process.env.NO_PROXY ?? '';
  setGlobalDispatcher(new EnvHttpProxyAgent({ noProxy: direct === '*' ? direct : `${LOOPBACK},${direct}` }));
}
