import type { Store } from '@capstan/store';
import { recordAudit } from '@capstan/store/people/audit';
import { acceptInvitation, findInvitation } from '@capstan/store/people/invitations';
import { findPerson, updateProfile } from '@capstan/store/people/people';
import { passwordHashOf, redeemSignInToken, replacePassword } from '@capstan/store/people/sign-in';
import type { Person } from '../contract/people.ts';
import * as endpoints from '../contract/session.ts';
import { ApiError } from '../errors.ts';
import { DONE } from '../outcome.ts';
import { route } from '../route.ts';

/** So soon after signing in, by a one-time link for example, a forgotten password can be replaced. */
const FRESH_SESSION_MS = 15 * 60_000;

/** Chat programs fetch a link that is pasted into them, which must not use it up. */
const LINK_PREVIEWERS = /bot[-/;]|TelegramBot|preview|WhatsApp|facebookexternalhit/i;

const spentInvitation = () =>
  new ApiError(404, 'This invitation has been used, revoked or has expired. Ask an admin for a new one.');

const profile = async (store: Store, person: Person) => ({
  ...person,
  hasPassword: (await passwordHashOf(store, Number(person.id))) !== null,
});

export const sessionRoutes = [
  route(endpoints.signIn, async ({ store, auth, limits, body, http }) => {
    limits.signIns.take('all');
    limits.passwords.take(body.email);
    const id = await (await auth()).signIn(http, body);
    const person = id && (await findPerson(store, { id: Number(id) }));
    if (!person) throw new ApiError(401, 'The email address or the password is wrong.');
    limits.passwords.forget(body.email);
    await recordAudit(store, person, 'Sign in with a password', `/people/${person.id}`);
    return DONE;
  }),

  route(endpoints.followSignInLink, async ({ store, auth, query, http }) => {
    const { session, startSession } = await auth();
    const onlyLooking = http.req.raw.method === 'HEAD' || LINK_PREVIEWERS.test(http.req.header('user-agent') ?? '');
    const person = onlyLooking ? null : await redeemSignInToken(store, query.token);
    if (!person) return http.redirect((await session(http)) ? '/' : '/sign-in?link=expired');
    await startSession(http, person.id);
    await recordAudit(store, person, 'Sign in with a one-time link', `/people/${person.id}`);
    return http.redirect('/');
  }),

  route(endpoints.signOut, async ({ auth, http }) => {
    await (await auth()).signOut(http);
    return DONE;
  }),

  route(endpoints.readInvitation, async ({ store, params }) => {
    const invitation = await findInvitation(store, params.token);
    if (!invitation) throw spentInvitation();
    return { email: invitation.email, roles: invitation.roles, invitedBy: invitation.invitedBy };
  }),

  route(endpoints.acceptInvitation, async ({ store, auth, params: { token }, body, http }) => {
    if (!(await findInvitation(store, token))) throw spentInvitation();
    const { hashPassword, startSession } = await auth();
    const person = await acceptInvitation(store, token, body.name, await hashPassword(body.password));
    if (!person) throw spentInvitation();
    await startSession(http, person.id);
    await recordAudit(store, person, 'Accept an invitation', `/people/${person.id}`, person.roles.join(', '));
    return DONE;
  }),

  route(endpoints.getMe, ({ store, person }) => profile(store, person)),

  route(endpoints.updateMe, async ({ store, person, body, audit }) => {
    const changed = await updateProfile(store, Number(person.id), body);
    if (!changed) throw new ApiError(409, `Someone else has the address ${body.email}.`);
    audit(`${changed.name} <${changed.email}>`);
    return profile(store, changed);
  }),

  route(endpoints.setPassword, async ({ store, auth, limits, person, body, http }) => {
    const { session: readSession, hashPassword, verifyPassword } = await auth();
    const [session, hash] = await Promise.all([readSession(http), passwordHashOf(store, Number(person.id))]);
    const own = session?.userId === person.id ? session : null;
    if (hash && !(own && Date.now() - own.createdAt.getTime() < FRESH_SESSION_MS)) {
      limits.passwords.take(person.email);
      if (!(await verifyPassword({ hash, password: body.current ?? '' }))) {
        throw new ApiError(400, 'Give your current password. If it is forgotten, ask an admin for a sign-in link.');
      }
    }
    await replacePassword(
      store,
      Number(person.id),
      await hashPassword(body.password),
      own ? Number(own.id) : undefined,
    );
    limits.passwords.forget(person.email);
    return DONE;
  }),
];
