import type { TranscriptEntry } from '@capstan/core';
import { storable, toJson } from '../json.ts';
import { signal } from '../signals.ts';
import type { Store } from '../store.ts';
import type { Lease } from './leases.ts';

const CACHED_RUN_DAYS = 14;

export async function appendTranscript(
  store: Store,
  { stepId, lease }: Lease,
  entries: TranscriptEntry[],
): Promise<void> {
  await store.db.transcriptEntry.createMany({
    data: entries.map((entry) => ({ stepId, lease, entry: toJson(entry) })),
  });
  await signal(store.db, ['transcript', stepId]);
}

export async function saveCommit(
  store: Store,
  ticketId: number,
  commit: { sha: string; bundle: Buffer; patch: string },
) {
  const data = { ticketId, sha: commit.sha, bundle: new Uint8Array(commit.bundle), patch: storable(commit.patch) };
  await store.db.commit.createMany({ data: [data], skipDuplicates: true });
}

export async function loadBundle(store: Store, ticketId: number, sha: string): Promise<Buffer | null> {
  const row = await store.db.commit.findUnique({
    where: { ticketId_sha: { ticketId, sha } },
    select: { bundle: true },
  });
  return row && Buffer.from(row.bundle);
}

/** Results of a repository's commands, shared by every worker. */
export function runCacheOf(store: Store, repositoryId: number) {
  const scoped = (key: string) => `${repositoryId}/${key}`;
  return {
    get: async (key: string): Promise<unknown> =>
      (await store.db.cachedRun.findUnique({ where: { key: scoped(key) } }))?.value,
    async set(key: string, json: unknown): Promise<void> {
      const row = { key: scoped(key), value: toJson(json), at: new Date() };
      await store.db.cachedRun.upsert({ where: { key: row.key }, create: row, update: row });
    },
  };
}

/** Events and the ledger are never expired. */
export async function expireRecords(store: Store): Promise<void> {
  await store.db.$executeRaw`
    DELETE FROM transcript_entries WHERE at < now() - make_interval(days => (SELECT "transcriptDays" FROM installation))`;
  await store.db.$executeRaw`DELETE FROM cached_runs WHERE at < now() - make_interval(days => ${CACHED_RUN_DAYS})`;
  await store.db.$executeRaw`DELETE FROM workers WHERE "seenAt" < now() - interval '1 day'`;
}
