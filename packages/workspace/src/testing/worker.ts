import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Settings } from '@capstan/core';
import { rolldown } from 'rolldown';
import { onTestFinished } from 'vitest';
import { rawText } from '../../../../scripts/bundling.mjs';
import { temporaryFolder } from './project.ts';

export interface Errand {
  home: string;
  address: string;
  /** One that starts with `bare: ` goes through the bare runner, with room for 20 processes. */
  commands: string[];
  settings?: Partial<Settings>;
  rounds?: number;
  demo?: boolean;
}

let program: Promise<string> | undefined;

async function bundle(): Promise<string> {
  const build = await rolldown({
    input: join(import.meta.dirname, 'worker-main.ts'),
    platform: 'node',
    plugins: [rawText],
  });
  return (await build.generate({ format: 'esm' })).output[0].code;
}

/** A process of its own that fetches, runs the commands, commits, pushes, and at last reclaims all that it can. */
export async function startWorker(errand: Errand, { uid, env }: { uid?: number; env?: Record<string, string> } = {}) {
  const cwd = temporaryFolder();
  chmodSync(cwd, 0o755);
  writeFileSync(join(cwd, 'worker.mjs'), await (program ??= bundle()));
  const child = spawn(process.execPath, ['worker.mjs'], {
    cwd,
    uid,
    gid: uid,
    env: { PATH: process.env.PATH, HOME: cwd, ...env },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  child.stdin.end(JSON.stringify(errand));
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);

  return {
    async kill() {
      child.kill('SIGKILL');
      await ended;
    },
    async outputs(): Promise<string[]> {
      const [stdout, stderr, [code]] = await ended;
      if (code !== 0) throw new Error(stderr);
      return stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
    },
  };
}
