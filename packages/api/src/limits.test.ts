import { expect, test } from 'vitest';
import { rateLimit } from './limits.ts';

test('each key has its own count, which starts again with the next window', () => {
  const limit = rateLimit(2, 1, '2 a minute');
  limit.take('a', 0);
  limit.take('a', 1000);
  limit.take('b', 30_000);
  limit.take('b', 30_000);
  expect(() => limit.take('a', 45_000)).toThrow('The limit is 2 a minute. Try again in 15 s.');
  limit.take('a', 60_000);
  expect(() => limit.take('b', 60_000)).toThrow('Try again in 30 s.');
});
