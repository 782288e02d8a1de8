import { setTimeout as sleep } from 'node:timers/promises';
import { claimWatches } from '@capstan/store/forge/watches';
import { sweepNotifications } from '@capstan/store/notifications/outbox';
import type { Host } from '../host.ts';
import { deliverNotifications } from '../notifications/deliver.ts';
import type { Job } from '../repeat.ts';
import { pollRepository } from './poll.ts';

const POLLS_AT_ONCE = 8;

export const FORGE_JOBS: Job[] = [
  { name: 'poll repositories', everySeconds: 1, run: pollRepositories },
  { name: 'deliver notifications', everySeconds: 2, on: ['escalation'], run: deliverNotifications },
  { name: 'sweep notifications', everySeconds: 300, run: ({ store }) => sweepNotifications(store) },
];

/** Goes on claiming while any poll is under way, so that a slow forge holds up no other. */
async function pollRepositories(host: Host, signal: AbortSignal): Promise<void> {
  const polls = new Set<Promise<unknown>>();
  try {
    do {
      for (const watch of await claimWatches(host.store, POLLS_AT_ONCE - polls.size)) {
        const poll = pollRepository(host, watch, signal)
          .catch((err: unknown) => host.log.warn({ err, repositoryId: watch.repositoryId }, 'poll not recorded'))
          .finally(() => polls.delete(poll));
        polls.add(poll);
      }
      if (polls.size > 0) await Promise.race([...polls, sleep(1000, null, { ref: false })]);
    } while (polls.size > 0 && !signal.aborted);
  } finally {
    await Promise.all(polls);
  }
}
