import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Environment } from '../stack/environment.ts';
import { isUp, webEnvironment, workerEnvironment, type Guest } from './guest.ts';
import { keepPart, type KeptPart, type PartEvents, type PartName } from './part.ts';

/** How long Ctrl-C on `up` lets steps in flight go on. Those that remain are handed back, and run again later. */
const DRAIN_MS = 20_000;

/** Gives a function that starts and stops the web server and workers until they are what the guests need. */
export function openParts(common: Environment, events: PartEvents) {
  const current = new Map<PartName, { part: KeptPart; environment: Environment }>();
  const retired = { web: new Set<KeptPart>(), worker: new Set<KeptPart>() };

  /** Gives the part that was replaced, which finishes what it has begun beside its successor. */
  function replace(name: PartName, environment: Environment | null): KeptPart | undefined {
    const old = current.get(name);
    if (isDeepStrictEqual(old?.environment ?? null, environment)) return undefined;
    if (environment) current.set(name, { environment, part: keepPart(name, { ...environment, ...common }, events) });
    else current.delete(name);
    if (old) {
      retired[name].add(old.part);
      void old.part.retire().then(() => retired[name].delete(old.part));
    }
    return old?.part;
  }

  return async function match(guests: Guest[], departed?: Guest): Promise<void> {
    replace('web', webEnvironment(guests));
    const replaced = replace('worker', workerEnvironment(guests));

    // A call that is cut short is still paid for, so a worker is hurried only when it is unwanted or was `up`'s.
    const up = departed && isUp(departed) ? departed : undefined;
    const hurried = [...retired.worker].filter((part) => !current.has('worker') || (up && part === replaced));
    const grace = up && !up.socket.destroyed && Promise.race([sleep(DRAIN_MS), once(up.socket, 'close')]);
    await Promise.all([
      ...[...retired.web].map((part) => part.endAfter(null)),
      ...hurried.map((part) => part.endAfter(grace ? grace.catch(() => {}) : null)),
    ]);
  };
}
