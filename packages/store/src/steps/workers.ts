import type { Store } from '../store.ts';

/** Three missed heartbeats. */
const SILENCE_SECONDS = 16;

export async function markWorkerAlive(store: Store, id: string): Promise<void> {
  await store.db.$executeRaw`
    INSERT INTO workers (id, "seenAt") VALUES (${id}, now()) ON CONFLICT (id) DO UPDATE SET "seenAt" = now()`;
}

/** The ids of the workers that have reported lately. Each begins with its host's name. */
export async function liveWorkers(store: Store): Promise<string[]> {
  const rows = await store.db.$queryRaw<{ id: string }[]>`
    SELECT id FROM workers WHERE "seenAt" > now() - make_interval(secs => ${SILENCE_SECONDS})`;
  return rows.map(({ id }) => id);
}

export async function forgetWorker(store: Store, id: string): Promise<void> {
  await store.db.worker.deleteMany({ where: { id } });
}
