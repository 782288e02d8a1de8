const LOOPBACK = 'localhost,127.0.0.1,[::1]';

const variable = (name: string) => process.env[name.toLowerCase()] || process.env[name] || '';

/** As curl reads it: with no scheme, the proxy speaks HTTP. */
function proxyIn(name: string): string {
  const address = variable(name)
    .replace(/^(?!$|\w+:\/\/)/, 'http://')
    .replace(/^socks5h:/, 'socks5:');
  if (!address || /^(https?|socks5):$/.test(URL.parse(address)?.protocol ?? '')) return address;
  throw new Error(`${name} is not the address of an HTTP, HTTPS or SOCKS5 proxy.`);
}

/** Throws for one that cannot be used. */
export const readProxies = () => ({ httpProxy: proxyIn('HTTP_PROXY'), httpsProxy: proxyIn('HTTPS_PROXY') });

/** Sends this process's `fetch` through the operator's proxy, as git and the package managers do by themselves. */
export async function followProxyVariables(): Promise<void> {
  const { httpProxy, httpsProxy } = readProxies();
  const direct = variable('NO_PROXY');
  if ((!httpProxy && !httpsProxy) || direct === '*') return;
  const { EnvHttpProxyAgent, setGlobalDispatcher } = await import('undici');
  setGlobalDispatcher(new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy: `${LOOPBACK},${direct}` }));
}
