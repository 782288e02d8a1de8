import { setTimeout as sleep } from 'node:timers/promises';
import { LEASE_SECONDS, LeaseLostError } from '@capstan/store';

/** Repeats a write that is safe to repeat, so that work already paid for outlives a database restart. */
export async function persist<T>(write: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + LEASE_SECONDS * 1000;
  for (;;) {
    try {
      return await write();
    } catch (error) {
      if (error instanceof LeaseLostError || Date.now() > deadline) throw error;
      await sleep(500);
    }
  }
}
