import type { Person as PersonRow } from '../generated/client.ts';
import { lockByName } from '../locks.ts';
import { pageById, pageOf, type PageRequest } from '../queries/page.ts';
import { signal } from '../signals.ts';
import type { Db, Store } from '../store.ts';

export type PersonRole = 'admin' | 'lead' | 'gatekeeper' | 'manager';

export const rolesOf = (row: { roles: string[] }) => row.roles as PersonRole[];

export const personView = (row: Pick<PersonRow, 'id' | 'name' | 'email' | 'roles'>) => ({
  id: String(row.id),
  name: row.name,
  email: row.email,
  roles: rolesOf(row),
});

export type Person = ReturnType<typeof personView>;

export async function findPerson(store: Store, where: { id: number } | { email: string }): Promise<Person | null> {
  const row = await store.db.person.findUnique({ where });
  return row && personView(row);
}

export async function listPeople(store: Store, page: PageRequest) {
  return pageOf(await store.db.person.findMany(pageById(page, 'asc')), page.limit, personView);
}

/** Changes to people take turns, so that two admins cannot remove each other at once, nor two people take one address. */
export function changePeople<T>(store: Store, change: (tx: Db) => Promise<T>): Promise<T> {
  return store.db.$transaction(async (tx) => {
    await lockByName(tx, 'people');
    return change(tx);
  });
}

/** The earliest admin. A new installation gets one here. */
export function firstAdmin(store: Store): Promise<Person> {
  return changePeople(store, async (tx) => {
    const known = await tx.person.findFirst({ where: { roles: { has: 'admin' } }, orderBy: { id: 'asc' } });
    const data = { name: 'Admin', email: 'admin@capstan.invalid', roles: ['admin'] };
    return personView(known ?? (await tx.person.create({ data })));
  });
}

export type PersonChange = { kind: 'changed'; person: Person } | { kind: 'missing' } | { kind: 'last_admin' };

export const setRoles = (store: Store, id: number, roles: PersonRole[]): Promise<PersonChange> =>
  keepingAnAdmin(store, id, roles, (tx) => tx.person.update({ where: { id }, data: { roles } }));

/** Their sessions and tokens go with them. */
export const removePerson = (store: Store, id: number): Promise<PersonChange> =>
  keepingAnAdmin(store, id, [], async (tx) => {
    await tx.escalation.updateMany({ where: { assignee: String(id) }, data: { assignee: null } });
    await signal(tx, ['escalation']);
    return tx.person.delete({ where: { id } });
  });

function keepingAnAdmin(store: Store, id: number, rolesAfter: PersonRole[], change: (tx: Db) => Promise<PersonRow>) {
  return changePeople(store, async (tx): Promise<PersonChange> => {
    if (!(await tx.person.count({ where: { id } }))) return { kind: 'missing' };
    const otherAdmins = await tx.person.count({ where: { id: { not: id }, roles: { has: 'admin' } } });
    if (otherAdmins === 0 && !rolesAfter.includes('admin')) return { kind: 'last_admin' };
    return { kind: 'changed', person: personView(await change(tx)) };
  });
}

/** Null when the address is someone else's. */
export function updateProfile(store: Store, id: number, data: { name?: string; email?: string }) {
  return changePeople(store, async (tx) => {
    const taken = data.email && (await tx.person.count({ where: { email: data.email, id: { not: id } } }));
    return taken ? null : personView(await tx.person.update({ where: { id }, data }));
  });
}
