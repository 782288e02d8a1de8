import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { createClient, type Client } from '@capstan/api/client';
import { z } from 'zod';
import { ENCRYPTION_KEY } from '../rig/engine.ts';
import { bareEnvironment, DUMMY_KEY, start } from '../rig/machine.ts';

const CLI = resolve('dist/cli.js');
const ready = z.object({ url: z.string(), signInUrl: z.string() });

export interface Stack extends z.infer<typeof ready> {
  home: string;
  api: Client;
  pid: number | undefined;
  readyMs: number;
  cli(...args: string[]): ReturnType<typeof start>;
}

/** `capstan up` on a seeded home. Its spending is paused, so no model is ever called. */
export async function withStack<T>(home: string, work: (stack: Stack) => Promise<T>): Promise<T> {
  const env = {
    ...bareEnvironment(home),
    CAPSTAN_HOME: home,
    CAPSTAN_KEY: ENCRYPTION_KEY,
    ANTHROPIC_API_KEY: DUMMY_KEY,
  };
  const startedAt = performance.now();
  const up = spawn(process.execPath, [CLI, 'up', '--port', '0', '--json'], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(up, 'exit');
  try {
    const [line] = await Promise.race([once(createInterface(up.stdout), 'line'), exited]);
    const readyMs = performance.now() - startedAt;
    const { data: addresses } = ready.safeParse(JSON.parse(String(line)));
    if (!addresses) throw new Error(`\`capstan up\` failed: ${String(line)}`);
    const token = (await readFile(join(home, 'token'), 'utf8')).trim();
    const api = createClient({ url: addresses.url, token });
    return await work({
      ...addresses,
      home,
      api,
      pid: up.pid,
      readyMs,
      cli: (...args) => start(process.execPath, [CLI, ...args], home, env),
    });
  } finally {
    up.kill('SIGINT');
    await exited;
  }
}
