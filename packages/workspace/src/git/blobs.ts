import { LRUCache } from 'lru-cache';
import type { Git } from './git.ts';

interface Request {
  resolve: (content: Buffer) => void;
  reject: (error: unknown) => void;
}

const CACHE_BYTES = 16 * 2 ** 20;
const ENTRY_BYTES = 200;

/** Reads asked for together share one git process, and recent ones need none. */
export class Blobs {
  readonly #git: Git;
  readonly #recent = new LRUCache<string, Buffer>({
    maxSize: CACHE_BYTES,
    maxEntrySize: CACHE_BYTES / 16,
    sizeCalculation: ({ length }) => length + ENTRY_BYTES,
  });
  #waiting = new Map<string, Request[]>();

  constructor(git: Git) {
    this.#git = git;
  }

  async read(id: string): Promise<Buffer> {
    const content =
      this.#recent.get(id) ??
      (await new Promise<Buffer>((resolve, reject) => {
        if (this.#waiting.size === 0) setImmediate(() => void this.#readWaiting());
        this.#waiting.set(id, [...(this.#waiting.get(id) ?? []), { resolve, reject }]);
      }));
    return Buffer.from(content);
  }

  async #readWaiting(): Promise<void> {
    const batch = this.#waiting;
    this.#waiting = new Map();
    try {
      const output = await this.#git.bytes(['cat-file', '--batch=%(objectsize)'], {
        input: `${[...batch.keys()].join('\n')}\n`,
      });
      let offset = 0;
      for (const [id, requests] of batch) {
        const start = output.indexOf('\n', offset) + 1;
        const size = Number(output.toString('latin1', offset, start));
        if (Number.isNaN(size)) throw new Error(`The mirror has no object ${id}`);
        // A copy, since a slice would keep the whole batch in memory.
        const content = Buffer.from(output.subarray(start, start + size));
        offset = start + size + 1;
        this.#recent.set(id, content);
        for (const { resolve } of requests) resolve(content);
      }
    } catch (error) {
      for (const { reject } of [...batch.values()].flat()) reject(error);
    }
  }
}
