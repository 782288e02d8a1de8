import type { SettingsLayer, SettingsLayers } from '@capstan/core';
import type { Repository } from './generated/client.ts';
import { fromJson, toJson } from './json.ts';
import { signal } from './signals.ts';
import { endStep, type Lease } from './steps/leases.ts';
import type { Db, Store } from './store.ts';

/** Finds the repository with this address, or adds it. */
export async function registerRepository(
  store: Store,
  address: string,
  { name = nameFrom(address), demo = false }: { name?: string; demo?: boolean } = {},
): Promise<Repository> {
  const known = await store.db.repository.findUnique({ where: { address } });
  if (known) return known;
  await store.db.repository.createMany({ data: [{ address, name, demo }], skipDuplicates: true });
  const repository = await store.db.repository.findUniqueOrThrow({ where: { address } });
  await signal(store.db, ['repository', repository.id]);
  return repository;
}

const nameFrom = (address: string) => /([^/:]+?)(\/?\.git)?\/*$/.exec(address)?.[1] ?? address;

export const getRepository = (store: Store, id: number) => store.db.repository.findUniqueOrThrow({ where: { id } });

/** The settings that the dashboard holds for a repository. */
export async function dashboardSettings(db: Db, repository: Pick<Repository, 'settings'>): Promise<SettingsLayers> {
  const installation = await db.installation.findFirstOrThrow({ select: { settings: true } });
  return {
    installation: fromJson<SettingsLayer>(installation.settings),
    repository: fromJson<SettingsLayer>(repository.settings),
  };
}

/** Returns the id of the step that will do the check. */
export function requestRepositoryCheck(store: Store, repositoryId: number): Promise<number> {
  return store.db.$transaction(async (tx) => {
    const kind = 'repository_check';
    const waiting = await tx.step.findFirst({ where: { repositoryId, kind, status: 'queued' }, select: { id: true } });
    const step =
      waiting ?? (await tx.step.create({ data: { repositoryId, kind, spec: { kind } }, select: { id: true } }));
    await signal(tx, ['work'], ['repository', repositoryId]);
    return step.id;
  });
}

export function finishRepositoryCheck(store: Store, lease: Lease, repositoryId: number, check: object): Promise<void> {
  return store.db.$transaction(async (tx) => {
    await endStep(tx, lease);
    await tx.repository.update({ where: { id: repositoryId }, data: { check: toJson(check), checkedAt: new Date() } });
    await signal(tx, ['repository', repositoryId]);
  });
}

/** False when it has tickets, whose history and spend must stay. */
export function removeRepository(store: Store, id: number): Promise<boolean> {
  return store.db.$transaction(async (tx) => {
    const { count } = await tx.repository.deleteMany({ where: { id, tickets: { none: {} } } });
    if (count === 0) return false;
    await tx.secret.deleteMany({ where: { name: { startsWith: `repository/${id}/` } } });
    await tx.watch.deleteMany({ where: { repositoryId: id } });
    await signal(tx, ['repository', id]);
    return true;
  });
}
