import type { Store } from '@capstan/store';
import type { Context } from 'hono';
import type { z } from 'zod';
import type { Endpoint, Output } from './contract/endpoint.ts';
import type { Person } from './contract/people.ts';

type Parsed<E, K extends string> = E extends Record<K, infer Schema extends z.ZodType> ? z.output<Schema> : undefined;

/** What a handler is given, once the caller's role and input have been checked. */
export interface Call<E extends Endpoint> {
  store: Store;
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
