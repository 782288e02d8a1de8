import { spawn } from 'node:child_process';
import { buffer } from 'node:stream/consumers';

export interface ProgramOptions {
  env?: Record<string, string>;
  cwd?: string;
  input?: string | Buffer;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** The program is stopped once it has printed this much. */
  maxBytes?: number;
}

export interface ProgramResult {
  /** Null when the program was stopped. */
  exitCode: number | null;
  stdout: Buffer;
  stderr: string;
  truncated: boolean;
}

export const hostPath = (): string => process.env.PATH ?? '/usr/bin:/bin';

/** Runs one of Capstan's own programs on the host, with no shell, no terminal and no inherited environment. */
export async function runProgram(file: string, args: string[], options: ProgramOptions = {}): Promise<ProgramResult> {
  const { env, cwd = '/', input, signal, timeoutMs = 600_000, maxBytes = Infinity } = options;
  signal?.throwIfAborted();
  const child = spawn(file, args, { cwd, env: { PATH: hostPath(), LC_ALL: 'C', ...env }, detached: true });
  const stop = () => signalGroup(child.pid, 'SIGKILL');
  const timer = setTimeout(stop, timeoutMs);
  signal?.addEventListener('abort', stop);

  const chunks: Buffer[] = [];
  let bytes = 0;
  child.stdout.on('data', (chunk: Buffer) => {
    if (bytes <= maxBytes) chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > maxBytes) stop();
  });
  // A program that exits without reading its input says why through its exit code.
  child.stdin.on('error', () => {}).end(input);

  try {
    const closed = new Promise<number | null>((resolve, reject) => child.on('close', resolve).on('error', reject));
    const [exitCode, stderr] = await Promise.all([closed, buffer(child.stderr)]);
    signal?.throwIfAborted();
    return { exitCode, stdout: Buffer.concat(chunks), stderr: stderr.toString(), truncated: bytes > maxBytes };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
  }
}

export function signalGroup(leader: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (leader) process.kill(-leader, signal);
  } catch {
    // The group has already ended.
  }
}
