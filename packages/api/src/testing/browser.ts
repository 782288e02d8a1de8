import type { Hono } from 'hono';
import { createClient } from '../client.ts';
import { TEST_URL } from './api.ts';

/** A client that keeps cookies, as a browser does. */
export function openBrowser(app: Hono) {
  const cookies = new Map<string, string>();
  async function visit(url: string, request: { method?: string; body?: any; headers?: any } = {}) {
    const cookie = [...cookies].map(([name, value]) => `${name}=${value}`).join('; ');
    const response = await app.request(url, { ...request, headers: { ...request.headers, ...(cookie && { cookie }) } });
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line)!;
      if (value) cookies.set(name, value);
      else cookies.delete(name);
    }
    return response;
  }
  return { visit, cookies, api: createClient({ url: TEST_URL, fetch: visit }) };
}
