import type { z } from 'zod';

export const PERSON_ROLES = ['admin', 'lead', 'gatekeeper', 'manager'] as const;
export type PersonRole = (typeof PERSON_ROLES)[number];

/** Anyone who is signed in. */
export const EVERYONE = PERSON_ROLES;

/** A response that is not JSON. The handler builds it, and the client hands it over unread. */
export interface RawResponse {
  mediaType: string;
}

/** One operation of the API, as plain data: the server, its clients and the OpenAPI document all read this. */
export interface Endpoint {
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  /** With parameters in braces. It is under /api/v1, or under /api when the endpoint is public. */
  path: `/${string}`;
  /** An imperative phrase. The audit log quotes it. */
  summary: string;
  /** An admin may call anything. `public` needs no sign-in. */
  roles: readonly [PersonRole, ...PersonRole[]] | 'public';
  params?: z.ZodObject;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** Replaces the usual limit on the size of a request. */
  maxBodyBytes?: number;
  response: z.ZodType | RawResponse;
}

export const endpoint = <const E extends Endpoint>(definition: E): E => definition;

export const fullPath = ({ roles, path }: Endpoint): string => `${roles === 'public' ? '/api' : '/api/v1'}${path}`;

export const mayCall = ({ roles }: Endpoint, held: readonly PersonRole[]): boolean =>
  roles === 'public' || held.some((role) => role === 'admin' || roles.includes(role));

export type Output<E extends Endpoint> = E['response'] extends z.ZodType ? z.output<E['response']> : Response;

type Part<E, K extends string> =
  E extends Record<K, infer Schema extends z.ZodType>
    ? object extends z.input<Schema>
      ? Partial<Record<K, z.input<Schema>>>
      : Record<K, z.input<Schema>>
    : unknown;

/** What a client sends. */
export type Input<E extends Endpoint> = Part<E, 'params'> & Part<E, 'query'> & Part<E, 'body'>;
