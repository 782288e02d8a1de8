import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { forgetWorker, openStore } from '@capstan/store';
import { openStepQueue } from '@capstan/store/steps/queue';
import { openWorkspace } from '@capstan/workspace';
import type { Logger } from 'pino';
import type { Config } from './config.ts';
import { lazyDemo } from './demo.ts';
import type { Host } from './host.ts';
import { JOBS } from './jobs.ts';
import { persist } from './persist.ts';
import { repeat } from './repeat.ts';
import { takeStep } from './take-step.ts';

export interface Worker {
  /** Takes no more work, and resolves once the steps under way are over. */
  drain(): Promise<void>;
  /** Stops the steps under way and hands them back for another worker. */
  interrupt(): void;
}

export async function startWorker(config: Config, log: Logger): Promise<Worker> {
  const store = await persist(() => openStore(config.databaseUrl, config));
  const interruption = new AbortController();
  setMaxListeners(0, interruption.signal);
  const underWay = new Set<Promise<void>>();
  let draining = false;

  async function take(stepId: number): Promise<void> {
    if (draining) return;
    const work = takeStep(host, stepId, interruption.signal).catch((err: unknown) =>
      log.error({ err, stepId }, 'step lost'),
    );
    underWay.add(work);
    await work;
    underWay.delete(work);
  }

  const onError = (err: Error) => log.warn({ err }, 'queue error');
  const host: Host = {
    id: `${hostname()}-${randomUUID().slice(0, 8)}`,
    config,
    log,
    store,
    queue: await persist(() => openStepQueue(store, { concurrency: config.stepSlots, take, onError })),
    workspace: openWorkspace(config.workspace),
    demo: lazyDemo(config.workspace.home),
  };
  const stopJobs = JOBS.map((job) => repeat(host, job));
  log.info({ worker: host.id }, 'worker started');

  return {
    interrupt: () => interruption.abort(),
    async drain() {
      draining = true;
      log.info({ steps: underWay.size }, 'draining');
      await Promise.all([host.queue.pause(), ...stopJobs.map((stop) => stop())]);
      await Promise.all(underWay);
      await forgetWorker(store, host.id);
      await Promise.all([host.queue.close(), store.close()]);
    },
  };
}
