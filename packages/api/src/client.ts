import { fullPath, type Endpoint, type Input, type Output } from './contract/endpoint.ts';
import { errorSchema } from './contract/fields.ts';
import { ApiError } from './errors.ts';

export { ApiError };

interface ClientOptions {
  /** Left out in the dashboard, whose own origin and cookie serve. */
  url?: string;
  token?: string;
  fetch?: (url: string, request: RequestInit) => Response | Promise<Response>;
}

type QueryValue = string | number | boolean;

interface Call {
  params?: Record<string, QueryValue>;
  query?: Record<string, QueryValue | QueryValue[] | undefined>;
  body?: unknown;
  signal?: AbortSignal;
}

type Arguments<E extends Endpoint, I = Input<E> & { signal?: AbortSignal }> = object extends I ? [I?] : [I];

/** Calls an endpoint, as in `api(getTicket, { params: { id } })`. Throws an ApiError when refused. */
export type Client = <E extends Endpoint>(endpoint: E, ...input: Arguments<E>) => Promise<Output<E>>;

export function createClient({ url = '', token, fetch: send = fetch }: ClientOptions = {}): Client {
  async function call(endpoint: Endpoint, input: Call = {}): Promise<unknown> {
    const request: RequestInit = {
      method: endpoint.method.toUpperCase(),
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(endpoint.body && { 'content-type': 'application/json' }),
      },
      body: endpoint.body && JSON.stringify(input.body ?? {}),
      signal: input.signal,
    };
    let response: Response;
    try {
      response = await send(url.replace(/\/+$/, '') + address(endpoint, input), request);
    } catch (error) {
      if (input.signal?.aborted) throw error;
      throw new ApiError(0, `Capstan does not answer${url && ` at ${url}`}. Check that it is running.`);
    }
    if (!response.ok) throw await refusal(response);
    return 'mediaType' in endpoint.response ? response : response.json();
  }
  return call as Client;
}

/** For links, images and EventSource. */
export const urlOf = address as <E extends Endpoint>(endpoint: E, ...input: Arguments<E>) => string;

function address(endpoint: Endpoint, { params = {}, query = {} }: Call = {}): string {
  const path = fullPath(endpoint).replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(params[name] ?? ''));
  const search = new URLSearchParams();
  for (const [name, values = []] of Object.entries(query)) {
    for (const value of [values].flat()) search.append(name, String(value));
  }
  return search.size > 0 ? `${path}?${search.toString()}` : path;
}

async function refusal(response: Response): Promise<ApiError> {
  const { data } = errorSchema.safeParse(await response.json().catch(() => null));
  const message = data?.error.message ?? `The server answered ${response.status} ${response.statusText}.`;
  return new ApiError(response.status, message, data?.error.fields);
}

type ReadPage<T> = (cursor: string | undefined) => Promise<{ items: T[]; next: string | null }>;

/** Every item of a paged list, read as far as the caller goes. */
export async function* everyItem<T>(readPage: ReadPage<T>): AsyncGenerator<T> {
  let cursor: string | undefined;
  do {
    const { items, next } = await readPage(cursor);
    yield* items;
    cursor = next ?? undefined;
  } while (cursor);
}

export async function allItems<T>(readPage: ReadPage<T>): Promise<T[]> {
  const items: T[] = [];
  for await (const item of everyItem(readPage)) items.push(item);
  return items;
}
