import { spawn } from 'node:child_process';
import { Duplex } from 'node:stream';
import { signalGroup } from '../program.ts';
import { SetupError } from '../setup-error.ts';
import { HeadAndTail } from './head-and-tail.ts';
import type { Job } from './sandbox.ts';
import { exceededBy, isDiskLow, type Allowance } from './usage.ts';

export interface Limits extends Allowance {
  timeoutMs: number;
  outputBytes: number;
}

export interface RunResult {
  /** 137 when the command was stopped. */
  exitCode: number;
  timedOut: boolean;
  /** The limit that stopped the command. The output's last line names it too. */
  exceeded: 'time' | 'memory' | 'processes' | null;
  /** Standard output and error together. When `truncated`, its head and tail, with the cut marked. */
  output: string;
  truncated: boolean;
  durationMs: number;
}

export interface Launch {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  /** For bubblewrap, on descriptors 4 and up, where `ps` cannot see them. It reports its first process on 3. */
  documents?: string[];
}

/**
 * Node gives a child sockets, on which /dev/stdout cannot be opened, so `cat` stands between as a real pipe.
 * It outlives the signal that ends stray processes, so that it can pass on the last of the output.
 */
const THROUGH_A_PIPE = `trap '' TERM; exec > >(exec cat) 2>&1; trap - TERM; exec "$@"`;
const WATCH_EVERY_MS = 100;
const STRAY_GRACE_MS = 5000;
const KILLED = 137;

/** Runs a process group to its end, within limits. Throws when aborted, or when the disk runs low. */
export async function supervise(
  { argv, cwd, env, documents }: Launch,
  { folders, limits, stdin, signal }: Job,
): Promise<RunResult> {
  signal?.throwIfAborted();
  const started = performance.now();
  const extraPipes = Array.from({ length: documents ? documents.length + 1 : 0 }, () => 'pipe' as const);
  const child = spawn('bash', ['--norc', '-c', THROUGH_A_PIPE, 'bash', ...argv], {
    cwd,
    env,
    detached: true,
    stdio: [stdin === undefined ? 'ignore' : 'pipe', 'pipe', 'ignore', ...extraPipes],
  });
  const [, , , infoPipe, ...documentPipes] = child.stdio;
  const excerpt = new HeadAndTail(limits.outputBytes);
  child.stdout?.on('data', (chunk: Buffer) => excerpt.add(chunk));
  child.stdin?.on('error', () => {}).end(stdin);
  for (const [index, pipe] of documentPipes.entries()) {
    if (pipe instanceof Duplex)
      pipe
        .on('error', () => {})
        .resume()
        .end(documents?.[index]);
  }

  let exceeded: RunResult['exceeded'] = null;
  let exited = false;
  let diskIsLow = false;
  const kill = () => signalGroup(child.pid, 'SIGKILL');
  const stopFor = (limit: RunResult['exceeded']) => {
    if (!exited) exceeded ??= limit;
    kill();
  };
  const deadline = setTimeout(stopFor, Math.min(limits.timeoutMs, 2 ** 31 - 1), 'time');
  let nextCheck: NodeJS.Timeout | undefined;
  const watch = async (initPid: number) => {
    const [limit, low] = await Promise.all([exceededBy(initPid, limits), isDiskLow(folders.tree, limits)]);
    if (exited) return;
    diskIsLow = low;
    if (limit || low) stopFor(limit);
    else nextCheck = setTimeout(() => void watch(initPid), WATCH_EVERY_MS);
  };
  infoPipe
    ?.on('error', () => {})
    .on('data', (info: Buffer) => {
      const initPid = /"child-pid": *(\d+)/.exec(info.toString())?.[1];
      if (initPid) void watch(Number(initPid));
    });
  child.on('exit', () => {
    exited = true;
    clearTimeout(nextCheck);
    // A sandbox takes its processes with it. Without one, whatever is left of the group has to be ended.
    if (documents) return;
    signalGroup(child.pid, 'SIGTERM');
    nextCheck = setTimeout(kill, STRAY_GRACE_MS);
  });
  signal?.addEventListener('abort', kill);

  try {
    const code = await new Promise<number | null>((resolve, reject) => child.on('close', resolve).on('error', reject));
    signal?.throwIfAborted();
    // Any command on the machine may have filled it, so this one is not blamed.
    if (diskIsLow) {
      throw new SetupError("The worker's disk is nearly full, so a command was stopped: free some space, then retry.");
    }
    return {
      exitCode: exceeded ? KILLED : (code ?? KILLED),
      timedOut: exceeded === 'time',
      exceeded,
      output: excerpt.toString() + (exceeded ? `\n[stopped: ${describe(exceeded, limits)}]\n` : ''),
      truncated: excerpt.truncated,
      durationMs: Math.round(performance.now() - started),
    };
  } finally {
    kill();
    clearTimeout(deadline);
    clearTimeout(nextCheck);
    signal?.removeEventListener('abort', kill);
  }
}

const describe = (limit: 'time' | 'memory' | 'processes', limits: Limits) =>
  ({
    time: `still running after ${limits.timeoutMs / 1000} s`,
    memory: `used more than ${Math.round(limits.memoryBytes / 2 ** 20)} MiB of memory`,
    processes: `started more than ${limits.processes} processes`,
  })[limit];
