import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import pg from 'pg';
import { inject } from 'vitest';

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
  const [response] = await once(get({ socketPath: inject('clusterSocket'), agent: false }), 'response');
  const clusterUrl = await text(response);
  if (response.statusCode !== 200) throw new Error(clusterUrl);

  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await query(clusterUrl, `CREATE DATABASE ${name} TEMPLATE ${template}`);
  return clusterUrl.replace(/postgres$/, name);
}
