import { resolveSettings, type SettingsLayer } from '@capstan/core';
import { fromJson, toJson } from '../json.ts';
import { signal } from '../signals.ts';
import { liveWorkers } from '../steps/workers.ts';
import type { Store } from '../store.ts';

export async function readInstallation(store: Store) {
  const { settings, runningLimit, timeZone, transcriptDays, publicUrl } =
    await store.db.installation.findFirstOrThrow();
  const layer = fromJson<SettingsLayer>(settings);
  return { layer, runningLimit, timeZone, transcriptDays, publicUrl, ...resolveSettings({ installation: layer }) };
}

type Changes = Partial<Omit<Awaited<ReturnType<typeof readInstallation>>, 'settings' | 'sources'>>;

export async function updateInstallation(store: Store, { layer, ...columns }: Changes): Promise<void> {
  await store.db.installation.updateMany({ data: { ...columns, settings: layer && toJson(layer) } });
  await signal(store.db, ['settings'], ['work']);
}

/** The zone as Postgres spells it, or null if it knows none by that name. */
export async function knownTimeZone(store: Store, name: string): Promise<string | null> {
  const [zone] = await store.db.$queryRaw<{ name: string }[]>`
    SELECT name FROM pg_timezone_names WHERE lower(name) = lower(${name})`;
  return zone?.name ?? null;
}

export const countLiveWorkers = async (store: Store): Promise<number> => (await liveWorkers(store)).length;

interface Overview {
  demo: boolean;
  inbox: number;
  repositories: number;
  hasTickets: boolean;
  running: number;
  runningLimit: number;
  spendingPaused: boolean;
  timeZone: string;
}

export async function readOverview(store: Store): Promise<Overview> {
  const [overview] = await store.db.$queryRaw<[Overview]>`
    SELECT "runningLimit", "spendingPaused", "timeZone",
      EXISTS (SELECT FROM repositories WHERE demo) AS demo,
      (SELECT count(*)::int FROM escalations WHERE "resolvedAt" IS NULL) AS inbox,
      (SELECT count(*)::int FROM repositories WHERE NOT demo) AS repositories,
      EXISTS (SELECT FROM tickets JOIN repositories r ON r.id = "repositoryId" WHERE NOT demo) AS "hasTickets",
      (SELECT count(*)::int FROM tickets WHERE status = 'running') AS running
    FROM installation`;
  return overview;
}

export const countOpenSteps = (store: Store) =>
  store.db.$queryRaw<{ status: string; steps: number }[]>`
    SELECT status, (SELECT count(*)::int FROM steps WHERE steps.status = open.status) AS steps
    FROM unnest(ARRAY['queued', 'running']) AS open(status)`;

/** Real dollars since the installation began. */
export async function totalSpentUsd(store: Store): Promise<number> {
  const { _sum } = await store.db.monthBalance.aggregate({ where: { repositoryId: 0 }, _sum: { spentUsd: true } });
  return _sum.spentUsd?.toNumber() ?? 0;
}
