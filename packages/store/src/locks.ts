import type { Db } from './store.ts';

/** Waits for any other transaction that holds the lock of this name, then holds it to the end of this one. */
export async function lockByName(tx: Db, name: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${`capstan ${name}`}))`;
}
