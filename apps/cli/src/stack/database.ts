import type { Socket } from 'node:net';
import { startCluster } from '@capstan/store/cluster';
import { clusterFolder, encryptionKey, givenDatabaseUrl } from './home.ts';
import { callHolder, holdHome } from './lock.ts';
import { ask } from './session.ts';

export interface DatabaseAccess {
  url: string;
  key: string;
  /** Where `capstan up` serves the dashboard, if it does. */
  dashboardUrl: string | null;
  /** Whether that `up` has an API key in its environment. */
  upHasKey: boolean;
}

/** Gives `work` the home's database: the running stack's, or else one opened for it alone and not migrated. */
export async function withDatabase<T>(home: string, work: (database: DatabaseAccess) => Promise<T>): Promise<T> {
  for (;;) {
    const holder = await callHolder(home);
    const session = holder && (await ask(holder, { kind: 'database' }));
    if (session) return work(session.reply).finally(() => session.leave());

    const release = await reserveHome(home);
    if (release) return withIdleDatabase(home, work).finally(release);
  }
}

/** Makes other commands wait until the function that it gives is called. Null if the home is in use. */
export async function reserveHome(home: string): Promise<(() => void) | null> {
  const waiting: Socket[] = [];
  const lock = await holdHome(home, (socket) => waiting.push(socket.on('error', () => {})));
  if (!lock) return null;
  return () => {
    lock.close();
    for (const socket of waiting) socket.destroy();
  };
}

async function withIdleDatabase<T>(home: string, work: (database: DatabaseAccess) => Promise<T>): Promise<T> {
  const access = { key: encryptionKey(home), upHasKey: false, dashboardUrl: null };
  const given = givenDatabaseUrl();
  if (given) return work({ ...access, url: given });
  const cluster = await startCluster(clusterFolder(home));
  return work({ ...access, url: cluster.url }).finally(() => cluster.stop());
}
