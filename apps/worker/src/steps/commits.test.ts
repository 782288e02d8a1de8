import { expect, test } from 'vitest';
import { commitMessage } from './commits.ts';

test.each([
  ['Round once\n\nIt was rounded twice.', 'Round once'],
  ['It was rounded twice.\n\nNow it is not.', 'Totals are off'],
  ['## Summary\n\nRound once.', 'Totals are off'],
])('the summary %j is committed under the subject %j', (summary, subject) => {
  const message = commitMessage({ ticket: { title: 'Totals are off' }, redact: String }, summary);
  expect(message.split('\n')[0]).toBe(subject);
  expect(message.endsWith(summary)).toBe(true);
});
