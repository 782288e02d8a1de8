import type { Store } from '@capstan/store';
import type { Context } from 'hono';
import type { Logger } from 'pino';
import type { z } from 'zod';
import type { Endpoint, Output } from './contract/endpoint.ts';
import type { Person } from './contract/people.ts';
import type { LiveFeed } from './live-feed.ts';
import type { RequestMetrics } from './metrics.ts';
import type { Auth } from './sign-in/auth.ts';
import type { Limits } from './limits.ts';
import type { sharedReads } from './shared-reads.ts';

/** What lives as long as the server. */
export interface Services {
  store: Store;
  /** Where this server is reached, unless the settings name a public URL. */
  url: string | undefined;
  /** The providers' variables. */
  env: Record<string, string | undefined>;
  /** Loaded on first need: a caller with a token has none. */
  auth: () => Promise<Auth>;
  limits: Limits;
  feed: LiveFeed;
  share: ReturnType<typeof sharedReads>;
  metrics: RequestMetrics;
  log: Logger;
}

type Parsed<E, K extends string> = E extends Record<K, infer Schema extends z.ZodType> ? z.output<Schema> : undefined;

/** What a handler is given, once the caller's role and input have been checked. */
export interface Call<E extends Endpoint> extends Services {
  params: Parsed<E, 'params'>;
  query: Parsed<E, 'query'>;
  body: Parsed<E, 'body'>;
  /** The caller. `person.name` is the actor of the events that they cause. */
  person: E['roles'] extends 'public' ? null : Person;
  /** For headers, and for the body of an endpoint that declares none. */
  http: Context;
  /** Every change is audited by its summary and path. This adds a few words, which must hold no secret. */
  audit: (detail: string) => void;
}

export interface Route {
  endpoint: Endpoint;
  handle: (call: never) => unknown;
}

export const route = <E extends Endpoint>(
  endpoint: E,
  handle: (call: Call<E>) => Output<E> | Promise<Output<E>>,
): Route => ({ endpoint, handle });

/** For a read that a crowd makes at once. Its handler is not told who asks, since others get the same answer. */
export const sharedRoute = <E extends Endpoint>(
  endpoint: E,
  read: (call: Omit<Call<E>, 'person' | 'http' | 'audit'>) => Promise<Output<E>>,
): Route => route(endpoint, (call) => call.share(call.http.req.url, () => read(call)));
