import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { apiUrlOf, FORGE_NAMES, type Connection } from './connection.ts';
import { explain, ForgeError, when } from './errors.ts';
import { tokenOf } from './tokens.ts';
import { octokitFor, PAGE_SIZE } from './transport.ts';

const LOG_TAIL_CHARACTERS = 500_000;

/** GitHub asks for a second between writes. */
const WRITE_GAP_MS = 1000;
let nextWriteAt = 0;

const refusals = new LRUCache<string, true>({ max: 10_000, ttl: 3_600_000 });

export interface Caller {
  signal: AbortSignal;
  /** Runs just before each write is sent, and throws if the caller's lease is lost. */
  beforeWrite?: () => Promise<void>;
}

type Query = Record<string, unknown>;
export type Api = ReturnType<typeof openApi>;

/** One repository's REST API. A path with no leading slash is under the repository's own. */
export function openApi(connection: Connection, { signal, beforeWrite }: Caller) {
  const { kind, owner, name } = connection;
  const { host } = new URL(connection.url);
  const octokit = octokitFor(apiUrlOf(connection), signal);
  const urlOf = (path: string) => (path.startsWith('/') ? path : `/repos/${owner}/${name}${path && '/'}${path}`);

  async function call<T>(schema: z.ZodType<T>, send: (headers: { authorization: string }) => Promise<unknown>) {
    const { token, knownAt } = await tokenOf(connection);
    // GitHub takes an App's own token only as a bearer; older versions of Gitea know only the other word.
    const answer = await send({ authorization: `${kind === 'github' ? 'Bearer' : 'token'} ${token}` }).catch(
      (error) => {
        signal.throwIfAborted();
        const fault = explain(error, host, token);
        const isEarly = fault instanceof ForgeError && fault.status === 401 && Date.now() < knownAt;
        throw isEarly
          ? new ForgeError(`${host} does not know the App's new token yet.`, 401, new Date(knownAt))
          : fault;
      },
    );
    const parsed = schema.safeParse(answer);
    if (parsed.success) return parsed.data;
    const [issue] = parsed.error.issues;
    throw new ForgeError(
      `${host} does not answer as ${FORGE_NAMES[kind]} does (${issue?.path.join('.')} ${issue?.message}).`,
      200,
    );
  }

  const get = <T>(path: string, schema: z.ZodType<T>, query: Query = {}) =>
    call(schema, async (headers) => (await octokit.request(`GET ${urlOf(path)}`, { ...query, headers })).data);

  /** Gitea gives some lists no link to the next page, and ignores the page number of others. */
  async function numberedPages<T extends { id: number }>(path: string, item: z.ZodType<T>, query: Query) {
    const items = new Map<number, T>();
    for (let page = 1, before = -1; items.size > before; page++) {
      before = items.size;
      const found = await get(path, pageOf(item), { ...query, page, limit: 50 });
      for (const one of found ?? []) items.set(one.id, one);
    }
    return [...items.values()];
  }

  return {
    connection,
    signal,
    get,

    /** Every page. */
    list: <T extends { id: number }>(path: string, item: z.ZodType<T>, query: Query = {}): Promise<T[]> =>
      kind === 'gitea'
        ? numberedPages(path, item, query)
        : call(z.array(item), (headers) =>
            octokit.paginate(`GET ${urlOf(path)}`, { ...query, per_page: PAGE_SIZE, headers }),
          ),

    /** Null when `read` is refused with `status`. Refusals use up the quota, so one is remembered for an hour. */
    async unlessRefused<T>(subject: string, status: number, read: () => Promise<T>): Promise<T | null> {
      const key = [connection.url, owner, name, (await tokenOf(connection)).token, subject].join('\n');
      if (refusals.has(key)) return null;
      const answer = await read().catch(when([status], null));
      if (answer === null) refusals.set(key, true);
      return answer;
    },

    write: <T>(method: 'POST' | 'PATCH', path: string, schema: z.ZodType<T>, data: object) =>
      call(schema, async (headers) => {
        if (kind === 'github') await awaitTurnToWrite(signal);
        await beforeWrite?.();
        return (await octokit.request(`${method} ${urlOf(path)}`, { data, headers })).data;
      }),

    graphql: <T>(query: string, schema: z.ZodType<T>, variables: Query) =>
      call(schema, (headers) => octokit.graphql(query, { ...variables, headers })),

    /** The end of a text of any length. */
    tail: (path: string) =>
      call(z.string(), async (headers) => {
        const request = { parseSuccessResponseBody: false };
        const { data } = await octokit.request(`GET ${urlOf(path)}`, { headers, request });
        let text = '';
        if (!(data instanceof ReadableStream)) return text;
        const keep = new WritableStream<string>({
          write: (chunk) => void (text = (text + chunk).slice(-LOG_TAIL_CHARACTERS)),
        });
        // A log that is too long to arrive in time must not hide that its check failed.
        await data
          .pipeThrough(new TextDecoderStream())
          .pipeTo(keep)
          .catch(() => signal.throwIfAborted());
        return text;
      }),
  };
}

/** The lists of Actions come wrapped, beside their count. */
const pageOf = <T>(item: z.ZodType<T>) =>
  z.preprocess(
    (page) =>
      page && typeof page === 'object' && 'total_count' in page
        ? (Object.values(page).find(Array.isArray) ?? null)
        : page,
    z.array(item).nullable(),
  );

function awaitTurnToWrite(signal: AbortSignal): Promise<void> {
  const turn = Math.max(Date.now(), nextWriteAt);
  nextWriteAt = turn + WRITE_GAP_MS;
  return sleep(Math.max(0, turn - Date.now()), undefined, { signal });
}
