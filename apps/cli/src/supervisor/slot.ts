import { isDeepStrictEqual } from 'node:util';
import type { Environment } from '../stack/environment.ts';

/** Makes one process match the environment that is wanted for it; null means none. Changes happen one at a time. */
export type Slot = (wanted: Environment | null) => Promise<void>;

export function slot(start: (environment: Environment) => () => Promise<void>): Slot {
  let running: { environment: Environment; stop(): Promise<void> } | null = null;
  let latest: Environment | null = null;
  let changing = Promise.resolve();

  async function change(): Promise<void> {
    if (isDeepStrictEqual(running?.environment ?? null, latest)) return;
    await running?.stop();
    running = latest && { environment: latest, stop: start(latest) };
  }

  return (wanted) => {
    latest = wanted;
    return (changing = changing.then(change));
  };
}
