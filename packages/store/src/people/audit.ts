import { storable } from '../json.ts';
import { pageById, pageOf, type PageRequest } from '../queries/page.ts';
import type { Store } from '../store.ts';
import type { Person } from './people.ts';

export async function recordAudit(store: Store, person: Person, action: string, target: string, detail = '') {
  await store.db.auditEntry.createMany({
    data: { personId: Number(person.id), actor: person.name, action, target, detail: storable(detail) },
  });
}

export async function listAudit(store: Store, { personId, ...page }: PageRequest & { personId?: number }) {
  const { where, ...order } = pageById(page, 'desc');
  const rows = await store.db.auditEntry.findMany({ where: { ...where, personId }, ...order });
  return pageOf(rows, page.limit, (row) => ({
    ...row,
    id: String(row.id),
    personId: String(row.personId),
    at: row.at.toISOString(),
  }));
}
