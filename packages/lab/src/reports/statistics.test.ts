import { expect, test } from 'vitest';
import { againstControl } from './against-control.ts';
import { pairedDifference, rate } from './statistics.ts';

const times = (count, value) => Array.from({ length: count }, () => value);
const rateOf = (count, of) => rate([...times(count, true), ...times(of - count, false)]);
const paired = (gained, lost, tied = 0) =>
  pairedDifference([...times(gained, [true, false]), ...times(lost, [false, true]), ...times(tied, [true, true])]);
const near = (value) => expect.closeTo(value, 4);

test('the interval of a rate is where the score test would not reject', () => {
  for (const [count, of] of [
    [81, 263],
    [1, 29],
    [15, 148],
  ]) {
    const { share, low, high } = rateOf(count, of);
    const score = (bound) => (share - bound) / Math.sqrt((bound * (1 - bound)) / of);
    expect([score(low), score(high)]).toEqual([near(1.96), near(-1.96)]);
  }
  expect(rateOf(0, 20)).toMatchObject({ low: near(0), high: near(0.1611) });
  expect(rateOf(0, 0)).toMatchObject({ share: null, low: near(0), high: near(1) });
});

test('a paired difference rests on the pairs that disagree', () => {
  // 2 * (1 + 10) / 2^10, and 8/100 ± 1.96 * sqrt((12/100 - 0.08^2) / 100).
  expect(paired(9, 1, 88)).toMatchObject({
    share: 8 / 98,
    p: near(22 / 1024),
    low: near(0.01394),
    high: near(0.14606),
  });
  expect(paired(0, 0, 10)).toMatchObject({ share: 0, p: 1 });
  expect(paired(1030, 970).p).toBeCloseTo(0.187, 2);
});

test('feedback is said to win only beyond chance, and otherwise its signal is described', () => {
  const said = (difference, empty) => againstControl(difference, [{ given: 10, empty }]).join(' ');
  expect(said(paired(9, 1), 0)).toMatch(/^Feedback beat the control/);
  expect(said(paired(3, 0), 0)).toMatch(/no more than chance.*was not empty: 10 of the 10/);
  expect(said(paired(0, 0, 5), 10)).toMatch(/no better than the control.*signal was empty: 10 of the 10/);
  expect(said(paired(0, 9), 0)).toMatch(/no better than the control/);
  expect(againstControl(paired(0, 0, 5), [])[0]).toMatch(/^Nothing failed/);
});
