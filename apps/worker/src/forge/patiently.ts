import { setTimeout as sleep } from 'node:timers/promises';
import { ForgeError } from '@capstan/forge';
import { SetupError } from '@capstan/workspace';
import { UnreachableError } from '@capstan/workspace/git/remote-faults';
import type { StepContext } from '../steps/context.ts';

const LONGEST_BACKOFF_MS = 60_000;

/** Waits out a rate limit or an outage, of the forge or of git, for as long as a model's provider would be waited for. */
export async function patiently<T>({ state, signal }: StepContext, call: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + state.settings.caps.providerMinutes * 60_000;
  for (let backoffMs = 1000; ; backoffMs = Math.min(2 * backoffMs, LONGEST_BACKOFF_MS)) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof ForgeError || error instanceof UnreachableError)) throw error;
      const { passing, retryAt } = error instanceof ForgeError ? error : { passing: true, retryAt: null };
      if (!passing || Date.now() > deadline) throw new SetupError(error.message);
      // GitHub's limits end within the hour, so one is waited out even past the deadline.
      await sleep(retryAt ? Math.max(0, retryAt.getTime() - Date.now()) : backoffMs, null, { signal });
    }
  }
}
