import { createHash } from 'node:crypto';
import type { Split } from './spec.ts';

/**
 * The tasks of a split, in an order that depends only on the seed and their ids. A third is held out, so that the
 * composition is never scored on tasks that informed its design.
 */
export function splitOf<T extends { id: string }>(tasks: T[], split: Split, seed: number): T[] {
  const shuffled = tasks
    .map((task) => ({ task, rank: createHash('sha256').update(`${seed}:${task.id}`).digest('hex') }))
    .toSorted((a, b) => (a.rank < b.rank ? -1 : 1))
    .map(({ task }) => task);
  const heldOut = Math.round(shuffled.length / 3);
  return { all: shuffled, held_out: shuffled.slice(0, heldOut), development: shuffled.slice(heldOut) }[split];
}
