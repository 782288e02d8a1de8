import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import type { SettingsLayer } from '@capstan/core';
import type { ScriptedModel } from '@capstan/demo';
import { createTickets, openStore, putSecret, registerRepository, secretNames, type Store } from '@capstan/store';
import { startCluster } from '@capstan/store/cluster';
import { migrate } from '@capstan/store/migrate';
import type { Project } from '../workload/project.ts';
import { bareEnvironment, DUMMY_KEY, until } from './machine.ts';

export const ENCRYPTION_KEY = 'a key that only the benchmarks ever use';

/** The home's own Postgres, as `capstan up` would run it unless it is `throwaway`. */
export async function withStore<T>(home: string, throwaway: boolean, work: (store: Store) => Promise<T>): Promise<T> {
  const cluster = await startCluster(join(home, 'postgres'), { throwaway });
  try {
    await migrate(cluster.url);
    const store = await openStore(cluster.url, { encryptionKey: ENCRYPTION_KEY });
    return await work(store).finally(() => store.close());
  } finally {
    await cluster.stop();
  }
}

export type Engine = ReturnType<typeof engineOf>;

/** The built worker, in a process of its own. */
export async function withEngine<T>(home: string, store: Store, work: (engine: Engine) => Promise<T>): Promise<T> {
  const env = {
    ...bareEnvironment(home),
    DATABASE_URL: store.databaseUrl,
    CAPSTAN_HOME: home,
    CAPSTAN_KEY: ENCRYPTION_KEY,
  };
  const worker = spawn(process.execPath, [resolve('dist/worker.js')], { env, stdio: ['ignore', 'ignore', 'inherit'] });
  const exited = once(worker, 'exit');
  try {
    return await work(engineOf(store, worker.pid));
  } finally {
    worker.kill('SIGKILL');
    await exited;
  }
}

function engineOf(store: Store, pid: number | undefined) {
  async function add(model: ScriptedModel, project: Project, settings: SettingsLayer, count = 1): Promise<number[]> {
    await putSecret(store, secretNames.provider('anthropic'), { apiKey: DUMMY_KEY, baseURL: model.url });
    const { id: repositoryId } = await registerRepository(store, project.folder);
    const tickets = Array.from({ length: count }, () => ({ repositoryId, ...project.ticket, settings }));
    return (await createTickets(store, tickets, 'bench')).filter((id) => id !== null);
  }

  /** Takes one ticket as far as it goes, and throws unless it stops where it should. */
  async function run(model: ScriptedModel, project: Project, settings: SettingsLayer, expected = 'pr_open') {
    const [id = 0] = await add(model, project, settings);
    const read = () => store.db.ticket.findUniqueOrThrow({ where: { id }, select: { status: true, escalation: true } });
    await until(`ticket ${id}`, async () => !['queued', 'running'].includes((await read()).status));
    const { status, escalation } = await read();
    if (status === expected && model.faults.length === 0) return id;
    throw new Error(`Ticket ${id} is ${status}: ${JSON.stringify([model.faults, escalation?.item])}`);
  }

  return { store, pid, add, run };
}
