import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runMigrations as migrateQueue } from 'bullmq';
import { openConnection } from './connection.ts';
import { packageRoot } from './package-root.ts';

/** Prisma's own ledger, so that its tools can read a Capstan database. */
const CREATE_LEDGER = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY,
  checksum varchar(64) NOT NULL,
  finished_at timestamptz,
  migration_name varchar(255) NOT NULL,
  logs text,
  rolled_back_at timestamptz,
  started_at timestamptz NOT NULL DEFAULT now(),
  applied_steps_count integer NOT NULL DEFAULT 0
)`;

const RECORD = `INSERT INTO _prisma_migrations (id, checksum, finished_at, migration_name, applied_steps_count)
  VALUES (gen_random_uuid(), $1, clock_timestamp(), $2, 1)`;

const migrationsFolder = () => join(packageRoot(), 'prisma', 'migrations');

/** The migrations that this version of Capstan has, oldest first. */
export function knownMigrations(folder = migrationsFolder()): string[] {
  return readdirSync(folder)
    .filter((name) => existsSync(join(folder, name, 'migration.sql')))
    .toSorted();
}

/**
 * Brings Capstan's tables and the queue's up to date, and returns the names of the migrations that it applied.
 * Processes that start together take turns. Either all of Capstan's pending migrations are applied or none is.
 */
export async function migrate(databaseUrl: string, folder = migrationsFolder()): Promise<string[]> {
  const client = await openConnection(databaseUrl);
  try {
    await client.query(`BEGIN; SELECT pg_advisory_xact_lock(hashtext('capstan migrations')); ${CREATE_LEDGER}`);
    const { rows } = await client.query<{ name: string }>('SELECT migration_name AS name FROM _prisma_migrations');
    const applied = rows.map((row) => row.name);
    const known = knownMigrations(folder);

    const unknown = applied.find((name) => !known.includes(name));
    if (unknown) {
      throw new Error(
        `This database was last used by a newer Capstan: it has the migration ${unknown}. ` +
          'Upgrade Capstan, or restore a backup made by this version.',
      );
    }

    const pending = known.filter((name) => !applied.includes(name));
    for (const name of pending) {
      const sql = readFileSync(join(folder, name, 'migration.sql'), 'utf8');
      await client.query(sql).catch((cause: Error) => {
        throw new Error(`The migration ${name} failed, and the database is unchanged: ${cause.message}`, { cause });
      });
      await client.query(RECORD, [createHash('sha256').update(sql).digest('hex'), name]);
    }
    await client.query('COMMIT');
    await migrateQueue(client);
    return pending;
  } finally {
    await client.end();
  }
}
