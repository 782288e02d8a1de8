import type { Store } from '@capstan/store';
import { Hono } from 'hono';
import { pino, type DestinationStream } from 'pino';
import { fullPath } from './contract/endpoint.ts';
import { ApiError } from './errors.ts';
import { failureResponse } from './failure.ts';
import { createLimits } from './limits.ts';
import { createLiveFeed } from './live-feed.ts';
import { createRequestMetrics } from './metrics.ts';
import type { Services } from './route.ts';
import { ROUTES } from './routes/index.ts';
import { serve } from './serve.ts';
import { sharedReads } from './shared-reads.ts';
import { identify } from './sign-in/identify.ts';

export interface ApiOptions {
  store: Store;
  /** Signs sessions. */
  key: string;
  url?: string | undefined;
  /** The providers' variables. */
  env: Record<string, string | undefined>;
  logTo?: DestinationStream;
}

/** Everything under /api. */
export function createApi({ store, key, url, env, logTo = process.stderr }: ApiOptions): Hono {
  const services: Services = {
    store,
    url,
    env,
    auth: once(async () => (await import('./sign-in/auth.ts')).createAuth(store, key, url)),
    limits: createLimits(),
    feed: createLiveFeed(store.signals),
    share: sharedReads(),
    metrics: createRequestMetrics(),
    log: pino({ name: 'api' }, logTo),
  };
  const document = once(async () => (await import('./openapi.ts')).describeApi(ROUTES));

  const app = new Hono();
  for (const route of ROUTES) {
    const path = fullPath(route.endpoint).replace(/\{(\w+)\}/g, ':$1');
    app.on(route.endpoint.method, path, (http) => serve(route, services, http));
  }
  app.get('/api/openapi.json', async (http) => http.json(await document()));
  app.all('*', async (http) => {
    if (/^\/api\/v1(\/|$)/.test(http.req.path)) await identify(services, http);
    throw new ApiError(404, 'There is no such endpoint. /api/openapi.json lists them.');
  });
  app.onError((error, http) => failureResponse(error, http, services.log));
  return app;
}

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => (made ??= make());
}
