import { createHash } from 'node:crypto';
import type { CacheLifetime, Usage } from '@capstan/core';
import type { Segment } from './wire.ts';

const LIFETIME_MS = { '5m': 5 * 60_000, '1h': 60 * 60_000 };
const LOOK_BACK_SEGMENTS = 20;

/** Remembers prefixes of prompts, by their hash, for as long as a request asked. */
export class PromptCache {
  readonly #entries = new Map<string, { lifetime: CacheLifetime; expiresAt: number }>();
  readonly #bytesPerToken: number;

  constructor(bytesPerToken: number) {
    this.#bytesPerToken = bytesPerToken;
  }

  /** Splits a prompt's tokens by how they are charged. Other requests see its writes only after `commit`. */
  price(model: string, segments: Segment[]): { usage: Omit<Usage, 'output'>; commit(): void } {
    for (const [key, { expiresAt }] of this.#entries) if (expiresAt < Date.now()) this.#entries.delete(key);

    let key = model;
    const prefixes = segments.map(({ content, keep }) => {
      key = createHash('sha256').update(key).update(content).digest('hex');
      return { key, keep, tokens: Math.ceil(Buffer.byteLength(content) / this.#bytesPerToken) };
    });
    const lastHit = prefixes.findLastIndex(
      (prefix, index) =>
        this.#entries.has(prefix.key) && prefixes.slice(index, index + LOOK_BACK_SEGMENTS).some(({ keep }) => keep),
    );
    const lastKept = (lifetime: CacheLifetime) => prefixes.findLastIndex(({ keep }) => keep === lifetime);
    const [lastHour, lastMinutes] = [lastKept('1h'), lastKept('5m')];

    const usage = { input: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };
    for (const [index, { tokens }] of prefixes.entries()) {
      if (index <= lastHit) usage.cacheRead += tokens;
      else if (index <= lastHour) usage.cacheWrite1h += tokens;
      else if (index <= lastMinutes) usage.cacheWrite5m += tokens;
      else usage.input += tokens;
    }
    const commit = () => {
      for (const prefix of prefixes.filter(({ keep }, index) => keep || index === lastHit)) {
        const lifetime = this.#entries.get(prefix.key)?.lifetime ?? prefix.keep ?? '5m';
        this.#entries.set(prefix.key, { lifetime, expiresAt: Date.now() + LIFETIME_MS[lifetime] });
      }
    };
    return { usage, commit };
  }
}
