import type { LiveChange } from '@capstan/api/contract/status';
import type { Query, QueryClient } from '@tanstack/react-query';

const BEAT_MS = 150;
/** Totals change with every call, and are dear to add up. */
const SPEND_REST_MS = 3000;

/** The starts of the query keys that a change makes stale. */
function staleAfter({ topic, id }: LiveChange): string[][] {
  const one = (name: string) => (id === '0' ? [name] : [name, id]);
  const keys: Record<string, string[][]> = {
    ticket: [one('ticket'), ['tickets'], ['spend'], ['status']],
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
 * Fetches stale queries again: at once, then at most once a beat. A fetch that is under way may have read the old
 * state, so it is left to finish and another follows. Cancelling it instead would starve a busy page.
 */
export function createRefresher(client: QueryClient) {
  const owed = new Set<Query>();
  let resting = false;

  const isReady = ({ queryKey, state }: Query) =>
    state.fetchStatus === 'idle' && (queryKey[0] !== 'spend' || Date.now() - state.dataUpdatedAt > SPEND_REST_MS);

  function beat() {
    resting = owed.size > 0;
    if (!resting) return;
    const ready = new Set([...owed].filter(isReady));
    for (const query of ready) owed.delete(query);
    void client.invalidateQueries({ predicate: (query) => ready.has(query) });
    setTimeout(beat, BEAT_MS);
  }

  return (changes: LiveChange[] | 'everything') => {
    for (const queryKey of changes === 'everything' ? [[]] : changes.flatMap(staleAfter)) {
      for (const query of client.getQueryCache().findAll({ queryKey })) owed.add(query);
    }
    if (!resting) beat();
  };
}
