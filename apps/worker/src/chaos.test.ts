import { built } from '@capstan/store/testing/built';
import { expect, test } from 'vitest';
import { runChaos } from './testing/chaos/run.ts';

test('the promise holds through a short chaos run', { timeout: 400_000 }, async () => {
  const result = await runChaos({ entry: await built('worker'), seed: 1, tickets: 20, workers: 3, everySeconds: 1 });
  expect(result.breaches).toEqual([]);
  expect(Object.values(result.faults)).not.toContain(0);
  expect(result.escalations.budget).toBeGreaterThan(0);
});
