import { ownerOfToken } from '@capstan/store/people/api-tokens';
import { findPerson } from '@capstan/store/people/people';
import type { Context } from 'hono';
import type { Person } from '../contract/people.ts';
import { ApiError } from '../errors.ts';
import type { Services } from '../route.ts';

/** The caller, by their token or else their cookie. */
export async function identify({ store, auth, url }: Services, http: Context): Promise<Person> {
  const token = /^Bearer +(\S+)$/i.exec(http.req.header('authorization') ?? '')?.[1];
  if (token) {
    const owner = await ownerOfToken(store, token);
    if (!owner) throw new ApiError(401, "That API token is unknown or revoked. Make one in the dashboard's settings.");
    return owner;
  }
  const session = http.req.header('cookie') ? await (await auth()).session(http) : null;
  const person = session && (await findPerson(store, { id: Number(session.userId) }));
  if (!person) throw new ApiError(401, 'Sign in, or send an API token as `Authorization: Bearer TOKEN`.');
  refuseOtherOrigins(http, url);
  return person;
}

/** SameSite is not enough: to a browser, another port or a sibling subdomain is the same site. */
export function refuseOtherOrigins(http: Context, url: string | undefined): void {
  const site = http.req.header('sec-fetch-site');
  const origin = http.req.header('origin');
  const ours = [http.req.header('host') ?? hostOf(http.req.url), ...(url ? [hostOf(url)] : [])];
  const own = site ? site === 'same-origin' || site === 'none' : !origin || ours.includes(hostOf(origin));
  if (!own) throw new ApiError(403, "The request came from another site's page. Use the dashboard, or an API token.");
}

const hostOf = (url: string) => (URL.canParse(url) ? new URL(url).host : url);
