import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeReviews, remember } from './findings.ts';

const FRESH = { blockers: [], known: {} };
const finding = (claim, rest = {}) => ({
  id: 'x',
  severity: 'major',
  blocking: true,
  location: 'a.ts:1',
  claim,
  ...rest,
});

test('the verdict is the same in whatever order reviews and findings come', () => {
  const memory = remember(FRESH, mergeReviews('code', { a: [finding('one'), finding('two')] }, FRESH, []).findings);
  const any = fc.record({
    id: fc.string(),
    severity: fc.constantFrom('critical', 'major', 'minor', 'nit'),
    blocking: fc.boolean(),
    location: fc.constantFrom('a.ts:1', 'b.ts:2'),
    claim: fc.constantFrom('one', 'One.', 'two', 'three'),
    repeats: fc.constantFrom(undefined, 'C1', 'C2', 'C9'),
  });
  const property = fc.property(fc.array(any), fc.array(any), (a, b) => {
    const turned = { b: b.toReversed(), a: a.toReversed() };
    expect(mergeReviews('code', turned, memory, [])).toEqual(mergeReviews('code', { a, b }, memory, []));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('one claim from two lenses is one finding, and critical always blocks', () => {
  const reviews = {
    a: [finding('Off by one.', { blocking: false })],
    b: [finding('off by  one', { severity: 'critical', blocking: false })],
  };
  expect(mergeReviews('design', reviews, FRESH, [])).toMatchObject({
    decision: 'revise',
    findings: [{ id: 'D1', severity: 'critical', blocking: true, lenses: ['a', 'b'] }],
  });
});

test('findings keep their ids as they repeat, are resolved and return', () => {
  let memory = FRESH;
  const round = (...findings) => {
    const verdict = mergeReviews('code', { a: findings }, memory, []);
    memory = remember(memory, verdict.findings);
    return [
      ...verdict.findings.map(({ id, history }) => `${id} ${history}`),
      ...verdict.resolved.map((id) => `${id} resolved`),
    ];
  };
  expect(round(finding('a'), finding('b'))).toEqual(['C1 new', 'C2 new']);
  expect(round(finding('b, put otherwise', { repeats: 'C2' }), finding('c'))).toEqual([
    'C2 repeated',
    'C3 new',
    'C1 resolved',
  ]);
  expect(round(finding('a'))).toEqual(['C1 returned', 'C2 resolved', 'C3 resolved']);
});

test('blockers past the twentieth are carried over, since no author has seen them', () => {
  const many = Array.from({ length: 23 }, (_, i) => finding(`claim ${i}`));
  const memory = remember(FRESH, mergeReviews('code', { a: many }, FRESH, []).findings);
  const verdict = mergeReviews('code', { a: [] }, memory, []);
  expect([verdict.decision, ...verdict.findings.map(({ id }) => id)]).toEqual(['revise', 'C21', 'C22', 'C23']);
});

test('a ruling outweighs a later reviewer, either way', () => {
  const memory = remember(FRESH, mergeReviews('code', { a: [finding('a')] }, FRESH, []).findings);
  const decision = (again, ruling) =>
    mergeReviews('code', { a: [again] }, memory, [{ finding: { id: 'C1' }, decision: ruling, note: '' }]).decision;
  expect(decision(finding('a', { severity: 'critical' }), 'waive')).toBe('ship');
  expect(decision(finding('a', { blocking: false }), 'uphold')).toBe('revise');
});
