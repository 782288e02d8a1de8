import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { askRun } from './ask-run.ts';

/** The URL of a new, migrated database, which lasts until the run ends. */
export function createTestDatabase(): Promise<string> {
  return createDatabase('template1');
}

/** The URL of a new database with no tables. */
export function createEmptyDatabase(): Promise<string> {
  return createDatabase('template0');
}

/** Runs SQL on a connection of its own. */
export async function query(url: string, sql: string, values?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(sql, values)).rows;
  } finally {
    await client.end();
  }
}

async function createDatabase(template: string): Promise<string> {
  const clusterUrl = await askRun('cluster');
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await query(clusterUrl, `CREATE DATABASE ${name} TEMPLATE ${template}`);
  return clusterUrl.replace(/postgres$/, name);
}
