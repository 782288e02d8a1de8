import { expect, test } from 'vitest';
import { workingClock } from './clock.ts';

const at = (ms: number | null) => (ms === null ? null : new Date(ms).toISOString());
const step = (start: number | null, end: number | null) => ({ startedAt: at(start), endedAt: at(end) });

test('steps side by side count once, a wait not at all, and a running step until now', () => {
  const designer = step(0, 100);
  const reviewers = [step(100, 150), step(110, 170)];
  const running = step(9000, null);
  const queued = step(null, null);

  const clock = workingClock([running, designer, ...reviewers, queued], 9030);

  expect(clock.totalMs).toBe(200);
  expect(clock.spanOf(reviewers)).toEqual({ start: 100, end: 170 });
  expect(clock.spanOf([running])).toEqual({ start: 170, end: 200 });
  expect(clock.spanOf([queued])).toBeNull();
});
