import { execFile } from 'node:child_process';
import { chmod, mkdtemp, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { removeAll } from '@capstan/workspace/disk/files';

const PATIENCE_MS = 20 * 60_000;

export const DUMMY_KEY = 'sk-ant-dummy-key';

/** All that a measured program inherits: no key, proxy or setting of this machine's can reach it. */
export const bareEnvironment = (home: string) => ({ PATH: process.env.PATH ?? '', HOME: home });

export async function withFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'capstan-bench-'));
  // Under root, Postgres runs as another user.
  await chmod(folder, 0o755);
  return work(folder).finally(() => removeAll(folder));
}

/** Gives the program's output, or throws if it fails. */
export function start(file: string, args: string[], cwd: string, env: NodeJS.ProcessEnv = process.env) {
  const running = promisify(execFile)(file, args, { cwd, env, maxBuffer: 2 ** 28, timeout: PATIENCE_MS });
  running.child.stdin?.end();
  return running;
}

export async function until(what: string, condition: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await sleep(250);
  }
}

/** The memory that ending the process would free. Linux only. */
export async function privateBytes(pid: number | undefined): Promise<number> {
  const figures = await readFile(`/proc/${pid}/smaps_rollup`, 'utf8');
  return [...figures.matchAll(/^Private_\w+: +(\d+) kB/gm)].reduce((bytes, [, kib]) => bytes + Number(kib) * 1024, 0);
}
