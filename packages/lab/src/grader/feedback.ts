import type { Outcome, View } from './harness.ts';
import { MEMORY_BYTES } from './python.ts';
import { hiddenDifference, show } from './show.ts';
import type { Value } from './value.ts';

const ENDINGS = {
  call_time: 'did not return within the time limit for one call',
  suite_time: 'was still running when the time for all the tests ran out',
  exit: 'ended the process without returning',
  memory: `used more than ${MEMORY_BYTES / 2 ** 30} GiB of memory`,
  processes: 'started too many processes',
  garbled: 'gave a result that is too large or cannot be read',
};

const VIEWS = { value: '', set: ' (compared as sets)', truth: ' (None counts as False, any other object as True)' };

/** What a person or a model needs to mend one failure. */
export function feedbackOn(
  test: { call: string; expected: Value },
  outcome: Outcome,
  view: View,
  code: string,
): string {
  const difference = outcome.kind === 'returned' && hiddenDifference(outcome.value, test.expected);
  return [
    `Input: ${test.call}`,
    `Expected: ${show(test.expected)}${VIEWS[view]}`,
    `Actual: ${whatHappened(outcome, code)}`,
    ...(difference ? [`Difference: ${difference}`] : []),
  ].join('\n');
}

export function whatHappened(outcome: Outcome, code: string): string {
  if (outcome.kind === 'returned') return show(outcome.value);
  if (outcome.kind === 'ended') return ENDINGS[outcome.why];
  const source = outcome.line && code.split('\n')[outcome.line - 1]?.trim().slice(0, 200);
  return `raised ${outcome.error}${source ? `, at line ${outcome.line}: ${source}` : ''}`;
}
