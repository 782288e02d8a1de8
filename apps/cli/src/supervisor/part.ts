import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { lifeline } from '@capstan/store/cluster/lifeline';
import { builtEntry } from '../stack/built.ts';
import type { Environment } from '../stack/environment.ts';
import { keepRunning, type Crash, type Running } from './keep-running.ts';

const LINES_KEPT = 12;

/** The web server holds no state, and would wait for ever for a page's live connection to end. */
const KILL_AFTER_MS = { web: 500, worker: 5000 };

export type PartName = keyof typeof KILL_AFTER_MS;

export interface PartEvents {
  onLine(line: string): void;
  onCrash(name: PartName, crash: Crash): void;
}

export interface KeptPart {
  /** Asks it to finish what it has begun. Settles once it has ended. */
  retire(): Promise<void>;
  /** Retires it and, once `grace` settles, makes it end. The first grace that it is given counts. */
  endAfter(grace: Promise<unknown> | null): Promise<void>;
}

/** Runs the web server or a worker until it is retired. */
export function keepPart(name: PartName, environment: Environment, events: PartEvents): KeptPart {
  let hurryAfter: (grace: unknown) => void;
  const hurried = new Promise((resolve) => (hurryAfter = resolve));
  const retire = keepRunning(
    async () => startPart(name, environment, events, hurried),
    (crash) => events.onCrash(name, crash),
  );
  return {
    retire,
    endAfter(grace) {
      hurryAfter(grace);
      return retire();
    },
  };
}

function startPart(name: PartName, env: Environment, events: PartEvents, hurried: Promise<unknown>): Running {
  const script = `${lifeline('KILL')}exec "$0" "$1"`;
  const child = spawn('/bin/sh', ['-c', script, process.execPath, builtEntry(name)], { env, detached: true });
  const lastLines: string[] = [];
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on('line', (line) => {
      if (lastLines.push(line.slice(0, 500)) > LINES_KEPT) lastLines.shift();
      events.onLine(line);
    });
  }
  const ended = once(child, 'close').then(() => ({ killed: child.signalCode !== null, output: lastLines.join('\n') }));

  async function stop(): Promise<void> {
    child.kill('SIGTERM');
    await Promise.race([ended, hurried]);
    // A second signal makes a worker hand its steps back. It is repeated, since two that arrive together count as one.
    const repeating = setInterval(() => child.kill('SIGTERM'), 100);
    await Promise.race([ended, sleep(KILL_AFTER_MS[name])]);
    clearInterval(repeating);
    child.kill('SIGKILL');
    await ended;
  }
  return { ended, stop };
}
