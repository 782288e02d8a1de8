import { mkdir, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { removeAll } from '../disk/files.ts';
import { openBubblewrap } from './bubblewrap.ts';
import { DEFAULT_LIMITS, type Sandbox, type SandboxKind } from './sandbox.ts';
import type { Limits, RunResult } from './supervise.ts';
import { openUnconfined } from './unconfined.ts';

export interface SandboxedCommand extends Partial<Limits> {
  sandbox: SandboxKind;
  /** The working folder, and the only one whose changes last. */
  folder: string;
  command: string;
  timeoutMs: number;
  stdin?: string | Buffer;
  env?: Record<string, string>;
  signal?: AbortSignal;
}

const opened: Partial<Record<SandboxKind, Sandbox>> = {};

/** Runs one command over a plain folder, confined as a checkout's commands are. */
export async function runSandboxed(request: SandboxedCommand): Promise<RunResult> {
  const { sandbox: kind, folder, command, stdin, env = {}, signal, ...limits } = request;
  const own = await mkdtemp(join(tmpdir(), 'capstan-run-'));
  try {
    const hidden = process.env.CAPSTAN_HOME ? [process.env.CAPSTAN_HOME] : [];
    const sandbox = (opened[kind] ??= kind === 'none' ? openUnconfined() : await openBubblewrap(hidden, own));
    const tmp = join(own, 'tmp');
    await mkdir(tmp);
    const folders = { tree: resolve(folder), home: tmp, scratch: tmp, tmp };
    return await sandbox.run({ command, folders, env, stdin, signal, limits: { ...DEFAULT_LIMITS, ...limits } });
  } finally {
    await removeAll(own);
  }
}
