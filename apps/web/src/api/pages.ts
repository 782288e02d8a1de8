import { allItems } from '@capstan/api/client';
import { listPeople } from '@capstan/api/contract/people';
import { listRepositories } from '@capstan/api/contract/repositories';
import { useQuery } from '@tanstack/react-query';
import { useUrlState } from '@/hooks/use-url-state';
import { api, type Topic } from './client';

/** Which page of a list is open. The URL holds the cursors that led to it, so there is a way back. */
export function useCursor(parameter = 'page') {
  const [url, update] = useUrlState({ [parameter]: '' });
  const trail = url[parameter]?.match(/\S+/g) ?? [];
  const go = (cursors: string[]) => update({ [parameter]: cursors.join(' ') });
  return {
    cursor: trail.at(-1),
    /** The props of a Pager. */
    pager: (next: string | null) => ({
      onPrevious: trail.length > 0 && (() => go(trail.slice(0, -1))),
      onNext: next !== null && (() => go([...trail, next])),
    }),
  };
}

type ReadPage<Item> = (query: { cursor?: string; limit: number }) => Promise<{ items: Item[]; next: string | null }>;

/** For a short list that is needed whole, such as the choices in a field. */
export function useEvery<Item>(topic: Topic, name: string, readPage: ReadPage<Item>) {
  return useQuery({
    queryKey: [...topic, name],
    queryFn: () => allItems((cursor) => readPage({ cursor, limit: 500 })),
  });
}

export const useRepositories = () =>
  useEvery(['repository'], 'repositories', (query) => api(listRepositories, { query }));

export const usePeople = () => useEvery(['people'], 'people', (query) => api(listPeople, { query }));
