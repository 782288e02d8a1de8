import { lockByName } from '../locks.ts';
import { getSecret, putSecret, WrongKeyError, type SecretName } from '../secrets.ts';
import type { Store } from '../store.ts';

/** A secret stored under another key counts as absent, so that the pages where it is entered again still open. */
export async function readableSecret<T>(store: Store, name: SecretName<T>): Promise<T | null> {
  try {
    return await getSecret(store, name);
  } catch (error) {
    if (error instanceof WrongKeyError) return null;
    throw error;
  }
}

/** Changes to one secret take turns, so that none is lost. */
export function changeSecret<T>(store: Store, name: SecretName<T>, change: (value?: T) => NoInfer<T>): Promise<void> {
  return store.db.$transaction(async (tx) => {
    await lockByName(tx, `secret ${name}`);
    const locked = { ...store, db: tx as Store['db'] };
    await putSecret(locked, name, change((await readableSecret(locked, name)) ?? undefined));
  });
}

export async function secretUpdatedAt(store: Store, name: string): Promise<string | null> {
  const row = await store.db.secret.findUnique({ where: { name }, select: { updatedAt: true } });
  return row?.updatedAt.toISOString() ?? null;
}
