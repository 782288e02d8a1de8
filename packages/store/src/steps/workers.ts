import type { Store } from '../store.ts';

export async function markWorkerAlive(store: Store, id: string): Promise<void> {
  await store.db.$executeRaw`
    INSERT INTO workers (id, "seenAt") VALUES (${id}, now()) ON CONFLICT (id) DO UPDATE SET "seenAt" = now()`;
}

export async function forgetWorker(store: Store, id: string): Promise<void> {
  await store.db.worker.deleteMany({ where: { id } });
}
