import { setTimeout as sleep } from 'node:timers/promises';
import { LEASE_SECONDS, LeaseLostError } from '@capstan/store';

const PAUSE_MS = 500;
/** Counted and not timed, so that a process that was frozen still has its tries. */
const TRIES = (LEASE_SECONDS * 1000) / PAUSE_MS;

/** Repeats what is safe to repeat, so that a start, or work already paid for, outlives a database restart. */
export async function persist<T>(work: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (error instanceof LeaseLostError || tries === TRIES) throw error;
      await sleep(PAUSE_MS);
    }
  }
}
