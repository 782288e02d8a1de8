import { resolveSettings, type ResolvedSettings, type SettingsLayer } from '@capstan/core';
import type { RepositoryCheck } from '@capstan/core/repository-check';
import type { Repository } from '../generated/client.ts';
import { fromJson, toJson } from '../json.ts';
import { dashboardSettings, getRepository } from '../repositories.ts';
import { signal } from '../signals.ts';
import type { Store } from '../store.ts';
import { pageById, pageOf, type PageRequest } from './page.ts';

const CHECKS_UNDER_WAY = {
  steps: { where: { kind: 'repository_check', status: { in: ['queued', 'running'] } }, select: { id: true } },
};

const checkOf = (row: Repository) => fromJson<RepositoryCheck | null>(row.check);

const repositoryRow = (row: Repository & { steps: unknown[] }) => ({
  id: String(row.id),
  name: row.name,
  address: row.address,
  demo: row.demo,
  checking: row.steps.length > 0,
  checkedAt: row.checkedAt?.toISOString() ?? null,
  ok: checkOf(row)?.ok ?? null,
});

export async function listRepositories(store: Store, page: PageRequest) {
  const rows = await store.db.repository.findMany({ ...pageById(page, 'asc'), include: CHECKS_UNDER_WAY });
  return pageOf(rows, page.limit, repositoryRow);
}

export async function readRepository(store: Store, id: number) {
  // Steps first: a check that ends between the two reads must not look finished with its result missing.
  const steps = await store.db.step.findMany({
    where: { repositoryId: id, ...CHECKS_UNDER_WAY.steps.where },
    select: { id: true },
  });
  const row = await store.db.repository.findUnique({ where: { id } });
  if (!row) return null;
  return {
    ...repositoryRow({ ...row, steps }),
    check: checkOf(row),
    acknowledgedFailures: row.acknowledgedFailures,
    layer: fromJson<SettingsLayer>(row.settings),
    ...(await resolveFor(store, row)),
  };
}

export const repositoryExists = async (store: Store, id: number): Promise<boolean> =>
  (await store.db.repository.count({ where: { id } })) > 0;

/** As far as the last check saw the repository's own files. */
export const settingsFor = async (store: Store, repositoryId: number, ticket: SettingsLayer) =>
  resolveFor(store, await getRepository(store, repositoryId), ticket);

async function resolveFor(store: Store, row: Repository, ticket?: SettingsLayer): Promise<ResolvedSettings> {
  const check = checkOf(row);
  const dashboard = await dashboardSettings(store.db, row);
  return resolveSettings({ ...dashboard, detected: check?.detected, file: check?.file, ticket });
}

export async function updateRepository(
  store: Store,
  id: number,
  { layer, ...columns }: { name?: string; layer?: SettingsLayer; acknowledgedFailures?: number },
): Promise<void> {
  await store.db.repository.updateMany({ where: { id }, data: { ...columns, settings: layer && toJson(layer) } });
  await signal(store.db, ['repository', id]);
}
