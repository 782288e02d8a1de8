import { createClient } from '@capstan/api/client';
import type { Endpoint, Input, Output } from '@capstan/api/contract/endpoint';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';

export const api = createClient();

/** The client as generic code must see it, with its input always given. */
export const call = api as <E extends Endpoint>(endpoint: E, input: Input<E>) => Promise<Output<E>>;

/** What a query is about. `refresh.ts` says which changes renew it. */
export type Topic =
  | ['tickets' | 'counts' | 'inbox' | 'spend' | 'repository' | 'experiment' | 'settings' | 'status' | 'people']
  | ['ticket' | 'step', id: string];

interface ReadOptions {
  /** Keeps the last result on screen while one for a new input loads. */
  keep?: boolean;
  enabled?: boolean;
  refetchInterval?: number;
}

export function useRead<E extends Endpoint>(
  topic: Topic,
  endpoint: E,
  input: Input<E>,
  { keep, ...options }: ReadOptions = {},
) {
  return useQuery<Output<E>>({
    queryKey: [...topic, endpoint.path, input],
    queryFn: () => call(endpoint, input),
    ...(keep && { placeholderData: keepPreviousData }),
    ...options,
  });
}

interface WriteOptions<Result> {
  onSuccess?: (result: Result) => void;
  /** The caller shows the error, so no toast does. */
  showsError?: boolean;
}

export function useWrite<E extends Endpoint>(endpoint: E, { onSuccess, showsError }: WriteOptions<Output<E>> = {}) {
  return useMutation({ mutationFn: (input: Input<E>) => call(endpoint, input), onSuccess, meta: { showsError } });
}
