import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { foldersHolding, INSTALL_POSTGRES, majorVersionIn } from './cluster/programs.ts';
import { openConnection } from './connection.ts';

interface DatabaseFacts {
  majorVersion: number;
  /** `other` is tables that are not Capstan's. */
  holds: 'nothing' | 'capstan' | 'other';
}

export async function describeDatabase(databaseUrl: string): Promise<DatabaseFacts> {
  const client = await openConnection(databaseUrl);
  try {
    const { rows } = await client.query<DatabaseFacts>(`
      SELECT current_setting('server_version_num')::int / 10000 AS "majorVersion",
        CASE WHEN to_regclass('installation') IS NOT NULL AND to_regclass('tickets') IS NOT NULL THEN 'capstan'
             WHEN EXISTS (SELECT FROM pg_stat_user_tables) THEN 'other'
             ELSE 'nothing' END AS holds`);
    if (!rows[0]) throw new Error('A query with no FROM gave no row.');
    return rows[0];
  } finally {
    await client.end();
  }
}

/** Writes one consistent snapshot, while others go on writing. */
export function dumpDatabase(databaseUrl: string, file: string): Promise<void> {
  return run('pg_dump', databaseUrl, ['--format=custom', `--file=${file}`]);
}

/** Loads a dump into an empty database, all of it or none. */
export function loadDump(databaseUrl: string, file: string): Promise<void> {
  return run('pg_restore', databaseUrl, ['--single-transaction', '--no-owner', '--no-privileges', '--', file]);
}

async function run(program: 'pg_dump' | 'pg_restore', databaseUrl: string, args: string[]): Promise<void> {
  // An older program refuses the server, and a newer one may write statements that the server does not know.
  const { majorVersion } = await describeDatabase(databaseUrl);
  const [closest] = foldersHolding(program)
    .map((folder) => ({ folder, version: majorVersionIn(folder, program) }))
    .filter(({ version }) => version >= majorVersion)
    .toSorted((a, b) => a.version - b.version);
  if (!closest) throw new Error(`This needs ${program} ${majorVersion} or later. Run \`${INSTALL_POSTGRES}\`.`);

  // Any user can read a program's arguments, so the password goes in its environment.
  const address = new URL(databaseUrl);
  const password = address.searchParams.get('password') ?? decodeURIComponent(address.password);
  address.password = '';
  for (const name of ['password', 'schema']) address.searchParams.delete(name);
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, PGPASSWORD: password || process.env.PGPASSWORD };

  await promisify(execFile)(join(closest.folder, program), ['--no-password', `--dbname=${address.href}`, ...args], {
    env,
  }).catch((cause: Error & { stderr?: string }) => {
    throw new Error(cause.stderr?.trim() || `${program} was stopped.`, { cause });
  });
}
