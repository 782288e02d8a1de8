import { dashboardUrl } from '@capstan/store/forge/links';
import { createApiToken, listApiTokens, revokeApiToken } from '@capstan/store/people/api-tokens';
import { listAudit } from '@capstan/store/people/audit';
import { invite, listInvitations, revokeInvitation } from '@capstan/store/people/invitations';
import { findPerson, listPeople, removePerson, setRoles, type PersonChange } from '@capstan/store/people/people';
import type { Context } from 'hono';
import { linkFor } from '../bootstrap.ts';
import * as endpoints from '../contract/people.ts';
import { ApiError, found } from '../errors.ts';
import { DONE } from '../outcome.ts';
import { route, type Services } from '../route.ts';

export const peopleRoutes = [
  route(endpoints.listPeople, ({ store, query }) => listPeople(store, query)),

  route(endpoints.setRoles, async ({ store, params: { id }, body, audit }) => {
    const person = changed(await setRoles(store, id, body.roles), id);
    audit(`${person.email}: ${person.roles.join(', ')}`);
    return person;
  }),

  route(endpoints.removePerson, async ({ store, params: { id }, audit }) => {
    audit(changed(await removePerson(store, id), id).email);
    return DONE;
  }),

  route(endpoints.createSignInLink, async (call) => {
    const { store, params, audit } = call;
    const person = found(await findPerson(store, params), `person ${params.id}`);
    audit(person.email);
    return { url: await linkFor(store, await linkBase(call), person.id) };
  }),

  route(endpoints.listInvitations, ({ store, query }) => listInvitations(store, query)),

  route(endpoints.invite, async (call) => {
    const { store, body, person, audit } = call;
    if (await findPerson(store, { email: body.email })) {
      throw new ApiError(409, `${body.email} is already here. Change their roles, or make them a sign-in link.`);
    }
    const { invitation, token } = await invite(store, body.email, body.roles, person.name);
    audit(`${body.email}: ${body.roles.join(', ')}`);
    return { ...invitation, url: new URL(`/invitation?token=${token}`, await linkBase(call)).href };
  }),

  route(endpoints.revokeInvitation, async ({ store, params: { id } }) => {
    if (!(await revokeInvitation(store, id))) throw new ApiError(404, `There is no invitation ${id}.`);
    return DONE;
  }),

  route(endpoints.listTokens, ({ store, person, query }) => listApiTokens(store, person, query)),

  route(endpoints.createToken, ({ store, person, body, audit }) => {
    audit(body.name);
    return createApiToken(store, person, body.name);
  }),

  route(endpoints.revokeToken, async ({ store, person, params: { id } }) => {
    if (!(await revokeApiToken(store, person, id))) throw new ApiError(404, `You have no token ${id}.`);
    return DONE;
  }),

  route(endpoints.listAudit, ({ store, query }) => listAudit(store, query)),
];

function changed(change: PersonChange, id: number): endpoints.Person {
  if (change.kind === 'last_admin') throw new ApiError(409, 'This is the only admin. Make someone else one first.');
  return found(change.kind === 'changed' ? change.person : null, `person ${id}`);
}

async function linkBase({ store, url, http }: Services & { http: Context }): Promise<string> {
  return (await dashboardUrl(store, url)) ?? http.req.url;
}
