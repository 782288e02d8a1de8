import type { LiveChange } from '@capstan/api/contract/status';
import type { Query, QueryClient } from '@tanstack/react-query';

const BEAT_MS = 150;
/** Every viewer asks for these at every change, so they wait behind the rows that changed. */
const DELAYS_MS = new Map<unknown, number>([
  ['status', 500],
  ['counts', 500],
  ['spend', 1500],
]);

/** The starts of the query keys that a change makes stale. */
function staleAfter({ topic, id }: LiveChange): string[][] {
  const one = (name: string) => (id === '0' ? [name] : [name, id]);
  const keys: Record<string, string[][]> = {
    ticket: [one('ticket'), ['tickets'], ['counts'], ['spend'], ['status']],
    escalation: [['inbox'], ['status']],
    step: [one('step')],
    transcript: [one('step')],
    repository: [['repository'], ['status']],
    budget: [['spend'], ['status']],
    settings: [['settings'], ['repository'], ['status']],
  };
  return keys[topic] ?? [[topic]];
}

/**
 * Fetches stale queries again: when due, and at most once a beat. A fetch that is under way may have read the old
 * state, so it is left to finish and another follows. Cancelling it instead would starve a busy page.
 */
export function createRefresher(client: QueryClient) {
  const owed = new Map<Query, number>();
  let resting = false;

  const isReady = ([query, dueAt]: [Query, number]) => query.state.fetchStatus === 'idle' && dueAt <= Date.now();

  function beat() {
    resting = owed.size > 0;
    if (!resting) return;
    const ready = new Set([...owed].filter(isReady).map(([query]) => query));
    for (const query of ready) owed.delete(query);
    void client.invalidateQueries({ predicate: (query) => ready.has(query) });
    setTimeout(beat, BEAT_MS);
  }

  return (changes: LiveChange[] | 'everything') => {
    for (const queryKey of changes === 'everything' ? [[]] : changes.flatMap(staleAfter)) {
      for (const query of client.getQueryCache().findAll({ queryKey })) {
        if (!owed.has(query)) owed.set(query, Date.now() + (DELAYS_MS.get(query.queryKey[0]) ?? 0));
      }
    }
    if (!resting) beat();
  };
}
