import type { ApiToken, Person as PersonRow } from '../generated/client.ts';
import { pageById, pageOf, type PageRequest } from '../queries/page.ts';
import type { Store } from '../store.ts';
import { personView, type Person } from './people.ts';
import { hashOf, randomToken } from './random-token.ts';

const tokenView = (row: ApiToken & { person: PersonRow }) => ({
  id: String(row.id),
  name: row.name,
  owner: row.person.name,
  createdAt: row.createdAt.toISOString(),
  lastUsedAt: row.lastUsedAt?.toISOString() ?? null,
});

/** An admin sees and revokes everyone's. */
const within = ({ id, roles }: Person) => (roles.includes('admin') ? {} : { personId: Number(id) });

export async function createApiToken(store: Store, owner: Person, name: string) {
  const { token, tokenHash } = randomToken('capstan_');
  const data = { personId: Number(owner.id), name, tokenHash };
  return { ...tokenView(await store.db.apiToken.create({ data, include: { person: true } })), token };
}

export async function listApiTokens(store: Store, viewer: Person, page: PageRequest) {
  const { where, ...order } = pageById(page, 'desc');
  const rows = await store.db.apiToken.findMany({
    where: { ...where, ...within(viewer) },
    include: { person: true },
    ...order,
  });
  return pageOf(rows, page.limit, tokenView);
}

export async function revokeApiToken(store: Store, revoker: Person, id: number): Promise<boolean> {
  return (await store.db.apiToken.deleteMany({ where: { id, ...within(revoker) } })).count > 0;
}

/** One statement, since every request pays for it. Use is noted at most once a minute. */
export async function ownerOfToken(store: Store, token: string): Promise<Person | null> {
  const hash = hashOf(token);
  const [row] = await store.db.$queryRaw<Pick<PersonRow, 'id' | 'name' | 'email' | 'roles'>[]>`
    WITH noted AS (
      UPDATE api_tokens SET "lastUsedAt" = now()
      WHERE "tokenHash" = ${hash} AND coalesce("lastUsedAt" < now() - interval '1 minute', true)
    )
    SELECT people.id, people.name, email, roles
    FROM api_tokens JOIN people ON people.id = "personId" WHERE "tokenHash" = ${hash}`;
  return row ? personView(row) : null;
}
