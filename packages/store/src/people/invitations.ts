import type { Invitation } from '../generated/client.ts';
import { pageById, pageOf, type PageRequest } from '../queries/page.ts';
import type { Store } from '../store.ts';
import { changePeople, personView, rolesOf, type Person, type PersonRole } from './people.ts';
import { hashOf, hoursFromNow, randomToken } from './random-token.ts';
import { storePassword } from './sign-in.ts';

const INVITATION_HOURS = 7 * 24;

const invitationView = (row: Invitation) => ({
  id: String(row.id),
  email: row.email,
  roles: rolesOf(row),
  invitedBy: row.invitedBy,
  expiresAt: row.expiresAt.toISOString(),
});

const unexpired = () => ({ expiresAt: { gt: new Date() } });

/** Replaces any earlier invitation to the same address. */
export async function invite(store: Store, email: string, roles: PersonRole[], invitedBy: string) {
  const { token, tokenHash } = randomToken();
  const data = { email, roles, invitedBy, tokenHash, expiresAt: hoursFromNow(INVITATION_HOURS) };
  const row = await store.db.invitation.upsert({ where: { email }, create: data, update: data });
  return { invitation: invitationView(row), token };
}

export async function listInvitations(store: Store, page: PageRequest) {
  const { where, ...order } = pageById(page, 'desc');
  const rows = await store.db.invitation.findMany({ where: { ...where, ...unexpired() }, ...order });
  return pageOf(rows, page.limit, invitationView);
}

export async function findInvitation(store: Store, token: string) {
  const row = await store.db.invitation.findUnique({ where: { tokenHash: hashOf(token), ...unexpired() } });
  return row && invitationView(row);
}

export async function revokeInvitation(store: Store, id: number): Promise<boolean> {
  return (await store.db.invitation.deleteMany({ where: { id } })).count > 0;
}

/** Null when the invitation is spent, or its address has since become someone's. */
export function acceptInvitation(store: Store, token: string, name: string, passwordHash: string) {
  return changePeople(store, async (tx): Promise<Person | null> => {
    const invitation = await tx.invitation.findUnique({ where: { tokenHash: hashOf(token), ...unexpired() } });
    if (!invitation) return null;
    const { id, email, roles } = invitation;
    const { count } = await tx.invitation.deleteMany({ where: { id } });
    if (count === 0 || (await tx.person.count({ where: { email } }))) return null;
    const person = await tx.person.create({ data: { name, email, roles } });
    await storePassword(tx, person.id, passwordHash);
    return personView(person);
  });
}
