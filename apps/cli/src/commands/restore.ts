import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { openStore } from '@capstan/store';
import { describeDatabase, loadDump } from '@capstan/store/backup';
import { unreadableSecrets } from '@capstan/store/checkup';
import { startCluster } from '@capstan/store/cluster';
import { migrate } from '@capstan/store/migrate';
import type { Command } from 'commander';
import { explain } from '../explain.ts';
import { print } from '../output.ts';
import { reserveHome } from '../stack/database.ts';
import { clusterFolder, encryptionKey, givenDatabaseUrl, keyFile, openHome } from '../stack/home.ts';

interface Restored {
  /** Where the database that was replaced now is. */
  previous: string | null;
  unreadableSecrets: string[];
}

export function register(program: Command): void {
  program
    .command('restore')
    .description('load a backup into a new home, or into an empty DATABASE_URL')
    .argument('<file>', 'written by `capstan backup`')
    .option('--replace', "set this home's own database aside, and take the backup's")
    .action(async (given: string, { replace = false }: { replace?: boolean }, command: Command) => {
      const home = openHome();
      const file = resolve(given);
      if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`There is no file ${file}.`);

      const url = givenDatabaseUrl();
      const release = await reserveHome(home);
      if (!release) throw new Error(`Capstan is running for ${home}. Stop it, and then restore.`);
      const restoring = url ? intoGivenDatabase(home, url, file) : intoOwnDatabase(home, file, replace);
      const restored = await restoring.finally(release);
      print(command, { file, ...restored }, () => describe(home, file, restored));
    });
}

async function intoGivenDatabase(home: string, url: string, file: string): Promise<Restored> {
  if ((await describeDatabase(url)).holds !== 'nothing') {
    throw new Error('The database that DATABASE_URL names has tables. Create an empty one, and restore into that.');
  }
  return { previous: null, unreadableSecrets: await load(home, url, file) };
}

/** The backup goes into a new cluster, which takes the old one's place only once it has opened. */
async function intoOwnDatabase(home: string, file: string, replace: boolean): Promise<Restored> {
  const current = clusterFolder(home);
  const previous = existsSync(current) ? `${current}.before-${Date.now()}` : null;
  if (previous && !replace) {
    throw new Error(`${home} has a database. Add --replace, which keeps a copy of it, or set a new CAPSTAN_HOME.`);
  }

  const draft = join(home, 'restoring');
  rmSync(draft, { recursive: true, force: true });
  try {
    const cluster = await startCluster(draft);
    const unreadable = await load(home, cluster.url, file).finally(() => cluster.stop());
    if (previous) renameSync(current, previous);
    renameSync(draft, current);
    return { previous, unreadableSecrets: unreadable };
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** Gives the names of the secrets that this home's key does not open. */
async function load(home: string, url: string, file: string): Promise<string[]> {
  const key = encryptionKey(home);
  await loadDump(url, file).catch((cause) => {
    throw new Error(`${file} could not be loaded, and nothing has changed. Is it a whole backup?\n${explain(cause)}`);
  });
  if ((await describeDatabase(url)).holds !== 'capstan') throw new Error(`${file} is not a backup of Capstan.`);
  await migrate(url);
  const store = await openStore(url, { encryptionKey: key });
  return unreadableSecrets(store).finally(() => store.close());
}

function describe(home: string, file: string, { previous, unreadableSecrets: names }: Restored): string {
  const lines = [`Restored ${file}`];
  if (previous) lines.push(`The database that it replaced is in ${previous}. Delete that when you no longer need it.`);
  if (names.length > 0) {
    lines.push(
      `These secrets were stored under another key: ${names.join(', ')}.`,
      `Copy that key to ${keyFile(home)} or set CAPSTAN_KEY to it, or else enter them again in the dashboard.`,
    );
  }
  return lines.join('\n');
}
