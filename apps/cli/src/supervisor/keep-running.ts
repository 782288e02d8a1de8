import { setTimeout as sleep } from 'node:timers/promises';

export interface Running {
  /** Settles when it ends. `killed` tells a signal from outside from a fault of its own. */
  ended: Promise<{ killed: boolean; output: string }>;
  stop(): Promise<void>;
}

export interface Crash {
  /** How many times in a row it has failed by itself soon after starting. */
  failedStarts: number;
  output: string;
}

const SETTLED_MS = 10_000;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 10_000;

/** Starts a process again whenever it ends, more slowly while it keeps failing. Gives the way to stop it for good. */
export function keepRunning(start: () => Promise<Running>, onCrash: (crash: Crash) => void): () => Promise<void> {
  const stopping = new AbortController();
  const stopped = new Promise<null>((resolve) => stopping.signal.addEventListener('abort', () => resolve(null)));

  async function runOnce(): Promise<Awaited<Running['ended']> | null> {
    try {
      const running = await start();
      return (await Promise.race([stopped, running.ended])) ?? (await running.stop().then(() => null));
    } catch (error) {
      return { killed: false, output: error instanceof Error ? error.message : String(error) };
    }
  }

  async function loop(): Promise<void> {
    for (let failedStarts = 0; !stopping.signal.aborted;) {
      const startedAt = performance.now();
      const end = await runOnce();
      if (!end) return;
      failedStarts = end.killed || performance.now() - startedAt > SETTLED_MS ? 0 : failedStarts + 1;
      onCrash({ failedStarts, output: end.output });
      await Promise.race([stopped, sleep(Math.min(FIRST_PAUSE_MS * 2 ** failedStarts, LONGEST_PAUSE_MS))]);
    }
  }

  const looping = loop();
  return () => {
    stopping.abort();
    return looping;
  };
}
