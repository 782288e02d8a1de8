import { EventEmitter } from 'node:events';
import postgres from 'postgres';
import type { Db } from './store.ts';

const CHANNEL = 'capstan';

/**
 * A signal says only that something changed, and which one: listeners read the rest from the tables.
 * `step` and `transcript` carry a step's id. `work` means that a ticket or step may be ready to start, and comes
 * whenever a ticket is added, starts or stops.
 */
export type Topic =
  | 'ticket'
  | 'escalation'
  | 'step'
  | 'transcript'
  | 'repository'
  | 'experiment'
  | 'budget'
  | 'settings'
  | 'work';

export type Signal = [topic: Topic, id?: number];

/** Inside a transaction, signals go out when it commits. */
export async function signal(db: Db, ...signals: Signal[]): Promise<void> {
  const payloads = signals.map(([topic, id = 0]) => `${topic}:${id}`);
  await db.$executeRaw`SELECT pg_notify(${CHANNEL}, payload) FROM unnest(${payloads}::text[]) AS payload`;
}

/** `reconnected` means that signals may have been missed. */
export type Signals = EventEmitter<Record<Topic, [id: number]> & { reconnected: [] }>;

export async function listenForSignals(databaseUrl: string): Promise<{ signals: Signals; stop(): Promise<void> }> {
  const signals: Signals = new EventEmitter();
  signals.setMaxListeners(0);
  const sql = postgres(databaseUrl, { max: 1, backoff: () => 0.5, onnotice: () => {} });
  const forward = (payload: string) => {
    const [topic, id] = payload.split(':');
    signals.emit(topic as Topic, Number(id));
  };
  const stop = () => sql.end({ timeout: 1 });
  await sql
    .listen(CHANNEL, forward, () => signals.emit('reconnected'))
    .catch(async (error: unknown) => {
      await stop();
      throw error;
    });
  return { signals, stop };
}
