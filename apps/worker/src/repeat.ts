import type { Topic } from '@capstan/store';
import type { Host } from './host.ts';

/** Background work. Every worker runs every job, so a job must be safe beside its twins. */
export interface Job {
  name: string;
  everySeconds: number;
  /** Signals that make it run sooner. */
  on?: Topic[];
  run: (host: Host, signal: AbortSignal) => Promise<unknown>;
}

/** Runs a job now and then again, never twice at once. Returns the function that stops it. */
export function repeat(host: Host, { name, everySeconds, on = [], run }: Job): () => Promise<void> {
  const stopped = new AbortController();
  let last = Promise.resolve();
  let owed = false;

  function schedule() {
    if (owed) return;
    owed = true;
    last = last.then(async () => {
      owed = false;
      if (stopped.signal.aborted) return;
      await run(host, stopped.signal).catch((err: unknown) => {
        if (!stopped.signal.aborted) host.log.warn({ err, job: name }, 'job failed');
      });
    });
  }

  const timer = setInterval(schedule, everySeconds * 1000);
  for (const topic of on) host.store.signals.on(topic, schedule);
  schedule();
  return () => {
    stopped.abort();
    clearInterval(timer);
    return last;
  };
}
