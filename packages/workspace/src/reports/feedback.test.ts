import { expect, test } from 'vitest';
import { excerpt } from './excerpt.ts';
import { explainFailures } from './feedback.ts';

const SOURCE = 'def test_total():\n    cart = Cart([2, 3])\n    assert cart.total() == 5\n';
const sources = { paths: ['tests/test_cart.py'], read: async () => SOURCE };
const failure = (message: string, title = 'test_total') => ({
  name: title,
  file: 'tests/test_cart.py',
  title,
  outcome: 'failed',
  message,
});
const explain = async (message: string) => (await explainFailures('tests', [failure(message)], '', sources))[0];

test.each([
  '',
  'Traceback (most recent call last):\n  File "tests/test_cart.py", line 3, in test_total\n    assert cart.total() == 5\nAssertionError',
  'AssertionError: False is not true',
  'AssertionError [ERR_ASSERTION]: false == true',
  'org.opentest4j.AssertionFailedError: expected: <true> but was: <false>',
])('an empty signal is flagged and gets the source: %#', async (message) => {
  const { emptySignal, detail } = await explain(message);
  expect(emptySignal).toBe(true);
  expect(detail).toContain('Cart([2, 3])');
});

test.each(['AssertionError: 6 != 5', 'E   assert 0 == 1', 'TypeError: total is not a function'])(
  '%s is a signal',
  async (message) => {
    expect((await explain(message)).emptySignal).toBe(false);
  },
);

test('thousands of long failures stay within a size limit', async () => {
  const failed = Array.from({ length: 5000 }, (_, index) => failure('wrong value\n'.repeat(5000), `test_${index}`));
  const failures = await explainFailures('tests', failed, '', sources);
  expect(failures.filter(({ detail }) => detail)).toHaveLength(20);
  expect(failures.at(-1).name).toBe('4700 more failing tests');
  expect(JSON.stringify(failures).length).toBeLessThan(100_000);
});

test('an excerpt finds the error in the middle of long output', () => {
  const chatter = 'compiling a module\n✔ fails on bad input\n'.repeat(10_000);
  const text = excerpt(`${chatter}cart.ts:4: error TS2322: wrong type\n${chatter}the end`);
  expect(text).toContain('cart.ts:4: error TS2322');
  expect(text).toMatch(/the end$/);
  expect(text.length).toBeLessThan(6100);
});
