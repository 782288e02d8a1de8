import { expect, test } from 'vitest';
import { blockers, CLAIM_LIMIT } from './findings.ts';

test('a long request is split between words, and nothing of it is lost', () => {
  const words = Array.from({ length: 7000 }, (_, i) => `word${i}`).join(' ');
  const claims = blockers('', words).map(({ claim }) => claim);
  expect(Math.max(...claims.map(({ length }) => length))).toBeLessThanOrEqual(CLAIM_LIMIT);
  expect(claims.map((claim) => claim.replace(/^\(\d+ of \d+\) /, '')).join(' ')).toBe(words);
});

test('an empty request is no finding', () => expect(blockers('cart.js', ' \n')).toEqual([]));
