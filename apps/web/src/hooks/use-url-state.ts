import { useSearchParams } from 'next/navigation';
import { startTransition, useOptimistic } from 'react';

/** State kept in the query string, so that it survives a reload and can be shared. Defaults are left out. */
export function useUrlState<Key extends string>(defaults: Record<Key, string>) {
  // The router catches up a moment later. By then the next key may have been pressed.
  const [search, showAtOnce] = useOptimistic<URLSearchParams>(useSearchParams());
  const state = { ...defaults };
  for (const key in defaults) state[key] = search.get(key) ?? defaults[key];

  function update(changes: Partial<Record<Key, string>>, entry: 'replace' | 'push' = 'replace') {
    const url = new URL(location.href);
    for (const key in changes) {
      const value = changes[key];
      if (value === undefined || value === defaults[key]) url.searchParams.delete(key);
      else url.searchParams.set(key, value);
    }
    startTransition(() => {
      showAtOnce(url.searchParams);
      history[`${entry}State`](null, '', url);
    });
  }
  return [state, update] as const;
}
