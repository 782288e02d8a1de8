import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { startCluster } from './cluster.ts';
import { query } from './testing/database.ts';

// Only its owner can enter a new temporary folder, as with /root.
const parent = mkdtempSync(join(tmpdir(), 'capstan-cluster-'));
const directory = join(parent, 'postgres');
afterAll(() => rmSync(parent, { recursive: true }));

async function start() {
  const cluster = await startCluster(directory, { throwaway: true });
  onTestFinished(() => cluster.stop());
  return cluster;
}

test('an interrupted first start is begun again, and the data then outlasts the server', async () => {
  mkdirSync(join(directory, 'draft/base'), { recursive: true, mode: 0o700 });
  const first = await start();
  await query(first.url, 'CREATE TABLE kept AS SELECT 1 AS one');
  await first.stop();
  expect(await query((await start()).url, 'TABLE kept')).toEqual([{ one: 1 }]);
});

test('other users of the machine have no way in', async () => {
  const { url } = await start();
  await expect(query(url.replace(/:\w+@/, ':guess@'), 'SELECT 1')).rejects.toThrow(/password authentication failed/);
  expect(await query(url, 'SELECT DISTINCT auth_method FROM pg_hba_file_rules')).toEqual([
    { auth_method: 'scram-sha-256' },
  ]);
  expect(await query(url, 'SHOW listen_addresses')).toEqual([{ listen_addresses: '127.0.0.1' }]);
  expect(statSync(join(directory, 'password')).mode & 0o077).toBe(0);
});

test('a server that was left running is replaced', async () => {
  const orphan = await start();
  const successor = await start();
  expect(await orphan.exited).toContain('shut down');
  expect(await query(successor.url, 'SELECT 1 AS one')).toEqual([{ one: 1 }]);
});

test('after a power cut, the lock may be empty or name a program that has nothing to do with it', async () => {
  await (await start()).stop();
  const { uid, gid } = statSync(directory);
  const bystander = spawn('/bin/cat', { uid, gid, env: {}, cwd: '/' });
  for (const lock of ['', `${bystander.pid}\n`]) {
    writeFileSync(join(directory, 'data/postmaster.pid'), lock);
    await (await start()).stop();
  }
  bystander.stdin.end();
  expect(await once(bystander, 'exit')).toEqual([0, null]);
});
