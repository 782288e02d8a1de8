import { temporaryFolder } from '@capstan/workspace/testing/project';
import { expect, test } from 'vitest';
import { findPython } from '../grader/python.ts';
import { fileOf, jsonLines, multiplyTasks, taskOf } from '../testing/tasks.ts';
import { apparatusFor } from './apparatus.ts';
import { checkerTrial } from './checker.ts';
import { compositionTrial } from './composition.ts';
import { entriesOf } from './entries.ts';
import { loopTrial } from './loop.ts';
import { approvalIn, codeIn, confidenceIn } from './replies.ts';

const returning = (value) => `def times(n): return ${value}`;
const RIGHT = returning('2 * n');
const WRONG_ON_NEGATIVES = returning('2 * abs(n)');

/** `replies` are by stage and round. A question that has none fails the test. */
async function run(trial, replies, ...rest) {
  const grader = { python: await findPython('bubblewrap'), home: temporaryFolder(), slot: (work) => work() };
  const asked = {};
  const ask = async ({ stage, round, text }) => {
    asked[`${stage} ${round}`] = text;
    return replies[`${stage} ${round}`].trim();
  };
  const result = await trial(await apparatusFor(grader, taskOf({})), ask, ...rest);
  expect(Object.keys(asked).sort()).toEqual(Object.keys(replies).sort());
  return { result, asked };
}

test('both loops start from one attempt, stop by the rule of tickets, and differ only in the failures', async () => {
  const { result, asked } = await run(loopTrial, {
    'first_attempt 1': returning(0),
    'control 2': returning(1),
    'feedback 2': returning(2),
    'feedback 3': WRONG_ON_NEGATIVES,
  });
  expect(result).toMatchObject({
    single: { visible: false, hidden: false },
    control: { visible: false },
    feedback: { visible: true, hidden: false },
    signal: { given: 3, empty: 0 },
  });
  expect(asked['feedback 2']).toContain('Input: times(5)\nExpected: 10\nActual: 0');
  expect(asked['feedback 2'].replace(/<failure>.*<\/failure>\n/s, '')).toBe(asked['control 2']);
  expect(Object.values(asked).join()).not.toMatch(/-101|n \* 2/);
});

test('each judge has its say on a candidate, and the checker writes its tests without seeing it', async () => {
  const replies = { 'confidence 1': 'CONFIDENCE: 95', 'review 1': 'Hmm.', 'checker_tests 1': 'assert times(-1) == -2' };
  const { result, asked } = await run(checkerTrial, replies, WRONG_ON_NEGATIVES);
  expect(result).toMatchObject({
    right: false,
    accepted: { trust: true, confidence: true, review: null, checker_tests: false },
  });
  expect(asked['review 1']).toContain('abs(n)');
  expect(asked['checker_tests 1']).not.toContain('abs(n)');
});

test.for([
  [RIGHT, { endedAt: 'candidates', right: true }],
  [returning(0), { endedAt: 'gave_up', right: false }],
])('after a stalled loop the checker chooses among fresh candidates, or it gives up', async ([second, expected]) => {
  const { result, asked } = await run(compositionTrial, {
    'checker_tests 1': 'assert times(-1) == -2',
    'first_attempt 1': WRONG_ON_NEGATIVES,
    'feedback 2': WRONG_ON_NEGATIVES,
    'candidates 1': WRONG_ON_NEGATIVES,
    'candidates 2': second,
  });
  expect(result).toMatchObject({ firstRight: false, checkerTests: 1, ...expected });
  expect(asked['candidates 1']).not.toContain('abs(n)');
});

test("a seed splits the tasks in two, whatever the file's order", () => {
  const tasks = multiplyTasks(30);
  const ids = (split, seed, given = tasks) =>
    entriesOf({ split, seed, limit: null }, fileOf(jsonLines(given)), null).map(({ task }) => task.id);
  expect(ids('held_out', 1)).toHaveLength(10);
  expect([...ids('held_out', 1), ...ids('development', 1)].sort()).toEqual(tasks.map(({ task_id }) => task_id).sort());
  expect(ids('held_out', 1, tasks.toReversed())).toEqual(ids('held_out', 1));
  expect(ids('held_out', 2)).not.toEqual(ids('held_out', 1));
  expect(() => ids('held_out', 1, tasks.slice(0, 1))).toThrow('Choose the split `all`');
});

test('answers are found among prose', () => {
  expect(codeIn('So:\n```python\ndef f(): 1\n\nx\n```\nTry:\n```\nf()\n```', 'f')).toBe('def f(): 1\n\nx\n');
  expect(codeIn('```py\ndef f(): 1', 'f')).toBe('def f(): 1');
  expect(['**Confidence:** 72%', 'Sure.', 'CONFIDENCE: 900'].map(confidenceIn)).toEqual([72, null, null]);
  expect(['VERDICT: right?\nVERDICT: wrong', 'Verdict: **Right**', 'right'].map(approvalIn)).toEqual([
    false,
    true,
    null,
  ]);
});
