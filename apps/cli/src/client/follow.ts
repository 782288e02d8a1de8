import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, type Client } from '@capstan/api/client';
import { getStatus, live, type LiveChange, type LiveMessage } from '@capstan/api/contract/status';
import { progress } from '../output.ts';

/** Signals make this quick. Reading again anyway makes it right when they are lost, as behind some proxies. */
const REREAD_MS = 2000;
const OUTAGE_MS = 120_000;
const NO_WORKER_NOTICE_MS = 20_000;

/** Yields what `read` gives, at once and then each time that it may have changed. It outlasts a restart of the server. */
export async function* follow<T>(api: Client, subject: LiveChange, read: () => Promise<T>): AsyncGenerator<T, never> {
  const stop = new AbortController();
  let changed = new AbortController();
  void listen(api, subject, () => changed.abort(), stop.signal);
  const notice = setTimeout(() => void noticeNoWorker(api), NO_WORKER_NOTICE_MS);
  try {
    for (let answeredAt = Date.now(); ;) {
      changed = new AbortController();
      try {
        yield await read();
        answeredAt = Date.now();
      } catch (error) {
        if (!isPassing(error) || Date.now() - answeredAt > OUTAGE_MS) throw error;
      }
      await sleep(REREAD_MS, null, { signal: changed.signal }).catch(() => {});
    }
  } finally {
    clearTimeout(notice);
    stop.abort();
  }
}

const isPassing = (error: unknown) =>
  error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status >= 500);

async function listen(api: Client, subject: LiveChange, onChange: () => void, signal: AbortSignal): Promise<void> {
  const concerns = ({ topic, id }: LiveChange) => topic === subject.topic && id === subject.id;
  while (!signal.aborted) {
    try {
      const { body } = await api(live, { signal });
      for await (const line of createInterface(Readable.from(body ?? []))) {
        const message = line.startsWith('data: ') ? (JSON.parse(line.slice(6)) as LiveMessage) : null;
        if (message?.kind === 'resync' || (message?.kind === 'changes' && message.changes.some(concerns))) onChange();
      }
    } catch {
      // `follow` reads on without signals, and reports a server that stays away.
    }
    await sleep(REREAD_MS, null, { signal }).catch(() => {});
  }
}

async function noticeNoWorker(api: Client): Promise<void> {
  const status = await api(getStatus).catch(() => null);
  if (status?.workers === 0) progress('No worker is alive, so nothing moves. Start one with `capstan worker`.');
  else if (status?.spendingPaused) progress('Spending is paused, so tickets wait until a manager resumes it.');
}
