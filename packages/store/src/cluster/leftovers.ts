import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** Ends a server that an earlier run left behind, known by `marker` among its arguments, and clears a stale lock. */
export async function clearLeftovers(dataPath: string, marker: string): Promise<void> {
  const lockFile = join(dataPath, 'postmaster.pid');
  const pid = Number.parseInt(readIfThere(lockFile));
  const isOurServer = () => commandLineOf(pid).includes(marker);

  if (pid > 0 && isOurServer()) {
    signal(pid, 'SIGINT');
    while (isOurServer()) await sleep(20);
  }
  // PostgreSQL clears the lock of a dead process itself, but not an empty one, nor one whose id is in use again.
  if (!(pid > 0) || signal(pid, 0)) rmSync(lockFile, { force: true });
}

function commandLineOf(pid: number): string {
  if (existsSync('/proc/self')) return readIfThere(`/proc/${pid}/cmdline`);
  return spawnSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' }).stdout;
}

function readIfThere(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** Whether there was a process to receive it. */
function signal(pid: number, name: 'SIGINT' | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}
