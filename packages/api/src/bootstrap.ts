import type { Store } from '@capstan/store';
import { createApiToken, ownerOfToken } from '@capstan/store/people/api-tokens';
import { recordAudit } from '@capstan/store/people/audit';
import { findPerson, firstAdmin } from '@capstan/store/people/people';
import { issueSignInToken } from '@capstan/store/people/sign-in';

/** The ways in for whoever can reach the database: that is, whoever runs Capstan. */

/** A token for the command line: the one given, if it is still an admin's, or else a new one. */
export async function bootstrapAdmin(store: Store, { token }: { token?: string | undefined } = {}) {
  if (token && (await ownerOfToken(store, token))?.roles.includes('admin')) return { token };
  return { token: (await createApiToken(store, await firstAdmin(store), 'Command line')).token };
}

/** For the first admin, unless an address is given. */
export async function signInLink(store: Store, url: string, email?: string): Promise<string> {
  const person = email ? await findPerson(store, { email: email.trim().toLowerCase() }) : await firstAdmin(store);
  if (!person) throw new Error(`Nobody has the address ${email}. Leave it out for a link for the first admin.`);
  await recordAudit(store, person, 'Make a one-time sign-in link', `/people/${person.id}`, 'On the server');
  return linkFor(store, url, person.id);
}

export const linkFor = async (store: Store, url: string, personId: string): Promise<string> =>
  new URL(`/api/auth/link?token=${await issueSignInToken(store, personId)}`, url).href;
