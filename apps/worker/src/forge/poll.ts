import { isAbsolute } from 'node:path';
import { ForgeError, openApi, type Caller } from '@capstan/forge';
import { getRepository, LEASE_SECONDS, WrongKeyError } from '@capstan/store';
import {
  endWatch,
  GLANCE_SECONDS,
  POLL_SECONDS,
  requireWatch,
  WatchLostError,
  type Watch,
} from '@capstan/store/forge/watches';
import { SetupError } from '@capstan/workspace';
import type { Host } from '../host.ts';
import { openSite, type Site } from '../site.ts';
import { commentChores, issueChores } from './issues.ts';
import { pullRequestChores } from './pull-requests.ts';

export interface Poll extends Host {
  repositoryId: number;
  site: Site;
  caller: Caller;
}

/** The work of a poll for one issue or pull request. A fault in one does not hold up the others. */
export type Chore = () => Promise<void>;

/** Reads what has happened in a repository's forge, under a lease that keeps other workers out. */
export async function pollRepository(host: Host, watch: Watch, stopped: AbortSignal): Promise<void> {
  const { store, log } = host;
  const { repositoryId } = watch;
  const lease = keepWatch(host, watch, stopped);
  const faults: unknown[] = [];
  let nextInSeconds = POLL_SECONDS;
  try {
    const repository = await getRepository(store, repositoryId);
    const site = await openSite(host, repository, lease.signal);
    const caller = { signal: lease.signal, beforeWrite: () => requireWatch(store, watch) };
    const count = await doChores({ ...host, repositoryId, site, caller }, watch.full, faults);
    // Asking a repository on this disk costs next to nothing.
    if (watch.full && isAbsolute(repository.address) && count > 0) nextInSeconds = GLANCE_SECONDS + count / 10;
  } catch (error) {
    faults.unshift(error);
  } finally {
    lease.stop();
  }

  const [fault] = lease.signal.aborted ? [] : faults;
  const explained = fault instanceof ForgeError || fault instanceof SetupError || fault instanceof WrongKeyError;
  const problem = fault ? (explained ? fault.message : "The poll failed. The worker's log says why.") : null;
  if (fault) log.warn({ repositoryId, ...(explained ? { problem } : { err: fault }) }, 'poll failed');
  await endWatch(store, watch, {
    nextInSeconds: lease.signal.aborted ? 0 : nextInSeconds,
    problem,
    quietUntil: fault instanceof ForgeError ? fault.retryAt : null,
  });
}

/** Requests go one at a time, as GitHub asks. Returns how many chores there were. */
async function doChores(poll: Poll, full: boolean, faults: unknown[]): Promise<number> {
  const api = full && poll.site.connection && openApi(poll.site.connection, poll.caller);
  const lists = [
    () => pullRequestChores(poll, full ? 'all' : 'running'),
    ...(api ? [() => issueChores(poll, api), () => commentChores(poll, api)] : []),
  ];
  const noted = (error: unknown) => {
    const stopsAll = error instanceof ForgeError && (error.retryAt || error.status === 401 || error.status === 0);
    if (stopsAll || error instanceof WatchLostError || poll.caller.signal.aborted) throw error;
    faults.push(error);
    return [];
  };

  let count = 0;
  let glancedAt = Date.now();
  for (const list of lists) {
    for (const chore of await list().catch(noted)) {
      await chore().catch(noted);
      count++;
      if (Date.now() - glancedAt < GLANCE_SECONDS * 1000) continue;
      // A long poll must not delay the news that stops a running ticket.
      for (const glance of await pullRequestChores(poll, 'running')) await glance().catch(noted);
      glancedAt = Date.now();
    }
  }
  return count;
}

function keepWatch({ store }: Host, watch: Watch, stopped: AbortSignal) {
  const controller = new AbortController();
  const abort = () => controller.abort();
  const renew = () => requireWatch(store, watch).catch((error) => error instanceof WatchLostError && abort());
  const timer = setInterval(() => void renew(), (LEASE_SECONDS * 1000) / 5);
  stopped.addEventListener('abort', abort);
  if (stopped.aborted) abort();
  return {
    signal: controller.signal,
    stop() {
      clearInterval(timer);
      stopped.removeEventListener('abort', abort);
    },
  };
}
