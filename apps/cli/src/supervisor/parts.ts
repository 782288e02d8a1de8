import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { builtEntry } from '../stack/built.ts';
import type { Environment } from '../stack/environment.ts';
import { LOOPBACK } from '../stack/port.ts';
import { isUp, workerEnvironment, type Guest } from './guest.ts';
import { keepRunning, type Crash } from './keep-running.ts';
import { startPart } from './part.ts';
import { slot } from './slot.ts';

/** How long Ctrl-C on `up` lets steps in flight go on. Those that remain are handed back, and run again later. */
const DRAIN_MS = 20_000;

export interface PartEvents {
  onLine(line: string): void;
  onCrash(name: 'web' | 'worker', crash: Crash): void;
}

/** Gives a function that starts and stops the web server and the worker until they are what the guests need. */
export function openParts(common: Environment, events: PartEvents) {
  let drained: Promise<unknown> = Promise.resolve();

  const part = (name: 'web' | 'worker', patience: () => Promise<unknown>, killAfterMs: number) =>
    slot((own) =>
      keepRunning(
        async () =>
          startPart({
            entry: builtEntry(name),
            environment: { ...own, ...common },
            onLine: (line) => events.onLine(line),
            patience,
            killAfterMs,
          }),
        (crash) => events.onCrash(name, crash),
      ),
    );
  // The web server holds no state, and would wait for ever for a page's live connection to end.
  const web = part('web', async () => {}, 500);
  const worker = part('worker', () => drained, 5000);

  return async function match(guests: Guest[], departed?: Guest): Promise<void> {
    if (departed && isUp(departed) && departed.url && !departed.socket.destroyed) {
      drained = Promise.race([sleep(DRAIN_MS), once(departed.socket, 'close').catch(() => {})]);
    }
    const up = guests.filter(isUp).find((guest) => guest.url);
    const address = up?.url && { CAPSTAN_URL: up.url, HOSTNAME: LOOPBACK, PORT: new URL(up.url).port || '80' };
    await Promise.all([
      web(up && address ? { ...up.request.environment, ...address } : null),
      worker(workerEnvironment(guests)),
    ]);
  };
}
