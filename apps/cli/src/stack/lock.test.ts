import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { callHolder, holdHome } from './lock.ts';

function newHome(name = 'home') {
  const parent = mkdtempSync(join(tmpdir(), 'capstan-lock-'));
  onTestFinished(() => rmSync(parent, { recursive: true }));
  mkdirSync(join(parent, name, 'run'), { recursive: true });
  return join(parent, name);
}

const hold = (home: string) => holdHome(home, (socket) => socket.destroy());

test('of many who try at once, one holds the home, time after time', async () => {
  const home = newHome();
  for (let round = 0; round < 5; round++) {
    const holders = (await Promise.all(Array.from({ length: 20 }, () => hold(home)))).filter((server) => server);
    expect(holders).toHaveLength(1);
    await once(holders[0]!.close(), 'close');
  }
  expect(readdirSync(join(home, 'run'))).toEqual(['5']);
});

test('the socket of a killed holder holds nothing, and is cleared away', async () => {
  const home = newHome();
  const listen = `require('net').createServer().listen('old.sock', () => console.log())`;
  const holder = spawn(process.execPath, ['-e', listen], { cwd: join(home, 'run'), env: {} });
  await once(holder.stdout, 'data');
  symlinkSync('old.sock', join(home, 'run', '1'));
  expect(await hold(home)).toBeNull();

  holder.kill('SIGKILL');
  await once(holder, 'exit');
  expect(await callHolder(home)).toBeNull();
  const server = await hold(home);
  expect(readdirSync(join(home, 'run'))).not.toContain('old.sock');
  server!.close();
});

test.runIf(process.platform === 'linux')("a home's path may be longer than a socket's", async () => {
  const home = newHome('long'.repeat(50));
  const server = await hold(home);
  const socket = await callHolder(home);
  expect(socket).not.toBeNull();
  socket!.destroy();
  server!.close();
});
