import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { knownMigrations, migrate } from './migrate.ts';
import { createEmptyDatabase, createTestDatabase, query } from './testing/database.ts';

function migrationsOf(files: Record<string, string>) {
  const folder = mkdtempSync(join(tmpdir(), 'capstan-migrations-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, sql] of Object.entries(files)) {
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, 'migration.sql'), sql);
  }
  return folder;
}

test('processes that start together apply each migration once', async () => {
  const url = await createEmptyDatabase();
  const applied = await Promise.all([migrate(url), migrate(url), migrate(url)]);
  expect(applied.flat()).toEqual(knownMigrations());
  expect(await query(url, 'SELECT * FROM tickets')).toEqual([]);
  expect(await query(url, 'SELECT * FROM bullmq.migration')).not.toEqual([]);
});

test('a migrated database is left alone', async () => {
  expect(await migrate(await createTestDatabase())).toEqual([]);
});

test('a newer database is refused', async () => {
  const url = await createEmptyDatabase();
  await migrate(url, migrationsOf({ '1_first': 'SELECT 1', '2_later': 'SELECT 2' }));
  await expect(migrate(url, migrationsOf({ '1_first': 'SELECT 1' }))).rejects.toThrow(/newer Capstan.*2_later/);
});

test('a failed migration undoes those applied with it', async () => {
  const url = await createEmptyDatabase();
  const folder = migrationsOf({ '1_good': 'CREATE TABLE kept ()', '2_bad': 'CREATE TABLE' });
  await expect(migrate(url, folder)).rejects.toThrow(/2_bad failed/);
  expect(await query(url, `SELECT to_regclass('kept') AS found`)).toEqual([{ found: null }]);
});
