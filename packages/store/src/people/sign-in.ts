import type { Db, Store } from '../store.ts';
import { findPerson, type Person } from './people.ts';
import { hashOf, hoursFromNow, randomToken } from './random-token.ts';

const LINK_HOURS = 24;

/** better-auth's name for the account that holds a password. */
const PROVIDER = 'credential';

export async function issueSignInToken(store: Store, personId: string): Promise<string> {
  const { token, tokenHash } = randomToken();
  await store.db.verification.deleteMany({ where: { expiresAt: { lt: new Date() } } });
  await store.db.verification.create({
    data: { identifier: tokenHash, value: personId, expiresAt: hoursFromNow(LINK_HOURS) },
  });
  return token;
}

/** Of two requests with one token, only one gets the person. */
export async function redeemSignInToken(store: Store, token: string): Promise<Person | null> {
  const [link] = await store.db.$queryRaw<{ value: string }[]>`
    DELETE FROM verifications WHERE identifier = ${hashOf(token)} AND "expiresAt" > now() RETURNING value`;
  return link ? findPerson(store, { id: Number(link.value) }) : null;
}

export async function passwordHashOf(store: Store, userId: number): Promise<string | null> {
  const account = await store.db.account.findFirst({ where: { userId, providerId: PROVIDER } });
  return account?.password ?? null;
}

export async function storePassword(db: Db, userId: number, password: string): Promise<void> {
  const key = { userId, providerId: PROVIDER };
  await db.account.upsert({
    where: { userId_providerId: key },
    create: { ...key, accountId: String(userId), password },
    update: { password },
  });
}

/** Also signs the person out everywhere but in the session that asked. */
export function replacePassword(store: Store, userId: number, hash: string, keptSessionId: number | undefined) {
  return store.db.$transaction(async (tx) => {
    await storePassword(tx, userId, hash);
    await tx.session.deleteMany({ where: { userId, id: { not: keptSessionId } } });
  });
}
