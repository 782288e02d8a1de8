import { z } from 'zod';
import type { TestRot } from './test-rot.ts';

const RUNS_NAMED = 50;

export const measureSchema = z.object({
  count: z.number(),
  of: z.number().describe('The runs in which it could have been seen'),
  runs: z.array(z.string()).describe(`The first ${RUNS_NAMED} that were counted`),
});
export type Measure = z.infer<typeof measureSchema>;

export function measure<T extends { run: string }>(sample: T[], shows: (run: T) => boolean): Measure {
  const counted = sample.filter(shows);
  return { count: counted.length, of: sample.length, runs: counted.slice(0, RUNS_NAMED).map(({ run }) => run) };
}

export const sum = <T>(items: T[], amount: (item: T) => number): number =>
  items.reduce((total, item) => total + amount(item), 0);

/** All that a log of failing tests can show. */
export const testHealthSchema = z.object({
  runs: z.number(),
  sameFailures: measureSchema,
  failuresReturned: measureSchema,
  failuresCleared: z.object({ count: z.number(), of: z.number() }).describe('Failures that the next turn cleared'),
});
export type TestHealth = z.infer<typeof testHealthSchema>;

export function testHealth(runs: { run: string; tests: TestRot }[]): TestHealth {
  const looped = (times: number) => runs.filter(({ tests }) => tests.followUps >= times);
  return {
    runs: runs.length,
    sameFailures: measure(looped(1), ({ tests }) => tests.repeats > 0),
    failuresReturned: measure(looped(2), ({ tests }) => tests.returns > 0),
    failuresCleared: { count: sum(runs, ({ tests }) => tests.cleared), of: sum(runs, ({ tests }) => tests.handedOn) },
  };
}
