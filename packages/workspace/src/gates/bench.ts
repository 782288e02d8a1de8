import type { Settings } from '@capstan/core';
import { createHash } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import type { Checkout, Mirror, Workspace } from '../index.ts';
import { oneAtATime } from '../one-at-a-time.ts';
import { redactor } from './redactor.ts';

/** One repository's results. */
export interface GateCache {
  /** Null or undefined when there is no entry. */
  get(key: string): Promise<unknown>;
  set(key: string, json: unknown): Promise<unknown>;
}

/** What it takes to run one repository's gates against one base commit. */
export interface Bench {
  workspace: Workspace;
  mirror: Mirror;
  baseCommit: string;
  settings: Settings;
  /** The repository's secrets, by name. Only set-up and package managers are given them. */
  secrets: Record<string, string>;
  /** Further values that must be in no change and no result, such as API keys. */
  otherSecrets?: string[];
  /** The keys of what people have approved for this ticket. */
  approved?: string[];
  cache: GateCache;
  signal: AbortSignal;
}

/** Raise it when an entry's shape or meaning changes. */
const CACHE_VERSION = 4;

export const knownSecrets = ({ secrets, otherSecrets = [] }: Bench): string[] => [
  ...Object.values(secrets),
  ...otherSecrets,
];

/** Makes text from a run fit to store, show and send to a model. */
export function cleanerOf(bench: Bench): (text: string) => string {
  const redact = redactor(knownSecrets(bench));
  return (text) => redact(stripVTControlCharacters(text)).replaceAll('\0', '').replaceAll('\r\n', '\n').toWellFormed();
}

export async function inCheckout<T>(bench: Bench, commit: string, use: (checkout: Checkout) => Promise<T>): Promise<T> {
  const { workspace, mirror, baseCommit, settings, secrets, approved, signal } = bench;
  return workspace.testSlot(async () => {
    signal.throwIfAborted();
    const checkout = await mirror.checkout({ commit, baseCommit, settings, secrets, approved, signal });
    try {
      return await use(checkout);
    } finally {
      await checkout.release();
    }
  });
}

/** Computes a result once for these inputs and the settings that bear on a run. */
export async function once<T>(
  bench: Bench,
  inputs: unknown[],
  compute: () => Promise<T>,
  keeps: (result: T) => boolean = () => true,
): Promise<T> {
  const { setup, test, quickTest, report, checks, timeout, services, env } = bench.settings;
  const variables = Object.entries(env).toSorted(([a], [b]) => a.localeCompare(b));
  const facts = [CACHE_VERSION, inputs, setup, test, quickTest, report, checks, timeout, services, variables];
  const key = createHash('sha256').update(JSON.stringify(facts)).digest('hex');

  // Tickets that start together wait for the first one's result. If that one is cancelled, the next computes it.
  return oneAtATime(key, bench.signal, async () => {
    const stored = await bench.cache.get(key);
    if (stored) return stored as T;
    const computed = await compute();
    bench.signal.throwIfAborted();
    if (keeps(computed)) await bench.cache.set(key, computed);
    return computed;
  });
}
