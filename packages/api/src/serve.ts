import { recordAudit } from '@capstan/store/people/audit';
import type { Context } from 'hono';
import { fullPath, mayCall, type Endpoint } from './contract/endpoint.ts';
import type { Person } from './contract/people.ts';
import { ApiError } from './errors.ts';
import { failureResponse } from './failure.ts';
import { readInput } from './input.ts';
import type { Route, Services } from './route.ts';
import { identify, refuseOtherOrigins } from './sign-in/identify.ts';

/** One request: who is asking, whether they may, what they sent, the handler, and the record of it. */
export async function serve(route: Route, services: Services, http: Context): Promise<Response> {
  const { endpoint } = route;
  const started = performance.now();
  http.header('cache-control', 'no-store');
  http.header('x-content-type-options', 'nosniff');
  const response = await answer(route, services, http).catch((error: unknown) =>
    failureResponse(error, http, services.log),
  );
  // The pattern, not the path itself, which may hold a token.
  const request = { method: endpoint.method, route: fullPath(endpoint), status: response.status };
  const ms = performance.now() - started;
  services.metrics.count(request, ms);
  if (endpoint.method !== 'get' || !response.ok) services.log.info({ ...request, ms: Math.round(ms) }, 'request');
  return response;
}

async function answer({ endpoint, handle }: Route, services: Services, http: Context): Promise<Response> {
  const person = await admit(endpoint, services, http);
  let detail = '';
  const audit = (words: string) => void (detail = words);
  const result = await handle({ ...services, ...(await readInput(endpoint, http)), person, http, audit } as never);
  if (person && endpoint.method !== 'get') {
    await recordAudit(services.store, person, endpoint.summary, http.req.path.replace('/api/v1', ''), detail);
  }
  return 'mediaType' in endpoint.response ? (result as Response) : http.json(result);
}

async function admit(endpoint: Endpoint, services: Services, http: Context): Promise<Person | null> {
  if (endpoint.roles === 'public') {
    if (endpoint.method !== 'get') refuseOtherOrigins(http, services.url);
    return null;
  }
  const person = await identify(services, http);
  services.limits.requests.take(person.id);
  if (mayCall(endpoint, person.roles)) return person;
  throw new ApiError(403, `That needs the role ${endpoint.roles.join(' or ')}. An admin can give it to you.`);
}
