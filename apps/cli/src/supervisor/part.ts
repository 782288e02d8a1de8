import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { lifeline } from '@capstan/store/cluster/lifeline';
import type { Environment } from '../stack/environment.ts';
import type { Running } from './keep-running.ts';

const LINES_KEPT = 12;

export interface Part {
  entry: string;
  environment: Environment;
  onLine(line: string): void;
  /** Asked once the part has been told to stop. When it settles, the part is told again, and then killed. */
  patience(): Promise<unknown>;
  killAfterMs: number;
}

/** Starts the web server or a worker, in a process group that ends when the supervisor does. */
export async function startPart(part: Part): Promise<Running> {
  const child = spawn('/bin/sh', ['-c', `${lifeline('KILL')}exec "$0" "$1"`, process.execPath, part.entry], {
    env: part.environment,
    detached: true,
  });
  const lastLines: string[] = [];
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on('line', (line) => {
      if (lastLines.push(line.slice(0, 500)) > LINES_KEPT) lastLines.shift();
      part.onLine(line);
    });
  }
  const ended = once(child, 'close').then(() => ({ killed: child.signalCode !== null, output: lastLines.join('\n') }));

  async function stop(): Promise<void> {
    child.kill('SIGTERM');
    // Two signals that arrive together count as one.
    await Promise.race([ended, Promise.all([part.patience(), sleep(50)])]);
    child.kill('SIGTERM');
    await Promise.race([ended, sleep(part.killAfterMs)]);
    child.kill('SIGKILL');
    await ended;
  }
  return { ended, stop };
}
