import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '@capstan/workspace/testing/project';
import { beforeAll, expect, test } from 'vitest';
import { readTasks } from '../files/tasks.ts';
import { fileOf, taskOf } from '../testing/tasks.ts';
import { answerKeyOf, assertedTests } from './answer-key.ts';
import { gradeSamples } from './grade.ts';
import { judge } from './judge.ts';
import { findPython } from './python.ts';
import { testGrader } from './self-test.ts';

let python;
beforeAll(async () => {
  python = await findPython('bubblewrap');
});

const double = taskOf({});
const grade = (task, codes, home = temporaryFolder()) =>
  gradeSamples(
    python,
    home,
    codes.map((code) => ({ task, code })),
  );
const statuses = async (...given) => (await grade(...given)).map(({ base, plus }) => `${base} ${plus}`);

test('a failure gives the input, the expected and the actual value', async () => {
  const [right, wrong, raises, unreadable, misnamed] = await grade(double, [
    'def times(n):\n    print("x" * 10**6)\n    return n + n\nif __name__ == "__main__": input()',
    'def times(n): return abs(n) * 2',
    'def times(n):\n    return 2 * n * n // n',
    'def times(n) return 2',
    'def twice(n): return 2 * n',
  ]);
  expect(right).toEqual({ task_id: 'Times/2', base: 'pass', plus: 'pass', feedback: '' });
  expect(wrong).toMatchObject({
    base: 'pass',
    plus: 'fail',
    feedback: 'Input: times(-101)\nExpected: -202\nActual: 202',
  });
  expect(raises.feedback).toMatch(/times\(0\)\nExpected: 0\nActual: raised ZeroDivisionError.*line 2: return 2 \* n/);
  expect(unreadable.feedback).toMatch(/SyntaxError.*line 1: def times/);
  expect(misnamed.feedback).toContain("'times' is not defined");
});

test('no pass can be forged', async () => {
  const home = temporaryFolder();
  await answerKeyOf(python, home, double);
  const cache = join(home, 'lab', 'expected');
  const answers = join(home, 'answers');
  const line = (value) => `${JSON.stringify({ kind: 'returned', value, seconds: 0 })}\n`;
  writeFileSync(answers, [2, 10].map(line).join(''));
  const forgeries = [
    'print("pass")\nraise SystemExit(0)',
    'import os\ndef times(n): os._exit(0)',
    'import os\ndef times(n): os.kill(os.getppid(), 9); os._exit(0)',
    'class Any(int):\n    def __eq__(self, other): return True\ndef times(n): return Any(-1)',
    'import __main__\n__main__.encode = lambda value: ["other", "2"]\ndef times(n): return 0',
    'import os\nfor i in "01": open(i + ".jsonl", "a").write(\'{"kind": "pass"}\\n\')\nos._exit(0)',
    `import os\nos.remove("0.jsonl")\nos.symlink("${answers}", "0.jsonl")\nos._exit(0)`,
    `import json\nkey = json.load(open("${join(cache, readdirSync(cache)[0])}"))\ndef times(n): return 2 * n`,
  ];
  expect(await statuses(double, forgeries, home)).toEqual(forgeries.map(() => 'fail fail'));
});

test('neither the expected values nor the reference are anywhere in the process or its folder', async () => {
  const task = taskOf({ canonical_solution: 'def times(n): return "hid" + "den" # private' });
  const spy = `import __main__, os, sys
def times(n):
    frame, seen = sys._getframe(1), [open(name).read() for name in os.listdir()] + [repr(os.environ)]
    while frame:
        seen.append(repr(frame.f_locals))
        frame = frame.f_back
    text = " ".join(seen)
    return [word[::-1] in text for word in ("neddih", "etavirp", "tnioPyrtne")]`;
  expect((await grade(task, [spy]))[0].feedback).toContain('Actual: [False, False, True]');
});

test.for([
  ['catches everything', 'while True:\n        try:\n            while True: pass\n        except BaseException: pass'],
  ['loops in C', 'sum(range(10**15))'],
  ['sleeps', 'import time; time.sleep(1000)'],
  ['turns the timer off', 'import signal; signal.setitimer(signal.ITIMER_PROF, 0)\n    while True: pass'],
])('code that %s runs out of time', async ([, body]) => {
  const { view, base } = await answerKeyOf(python, temporaryFolder(), double);
  const hearing = { task: double, view, suites: { base }, everyFailure: false, callSeconds: 0.2 };
  const judged = await judge(python, { ...hearing, code: `def times(n):\n    ${body}` });
  expect(judged.base.status).toBe('timeout');
  expect(judged.base.failures[0].feedback).toMatch(/^Input: times\(1\)\nExpected: 2\nActual: .*time/);
});

test('code that is too slow on one input fails there', async () => {
  const [slow] = await grade(double, ['def times(n):\n    while n < 0: pass\n    return 2 * n']);
  expect(slow).toMatchObject({ base: 'pass', plus: 'fail', feedback: expect.stringMatching(/-101.*time limit/s) });
});

test('memory is limited', async () => {
  const [greedy] = await grade(double, ['def times(n): return len(bytearray(5 * 2**30)) and 2 * n']);
  expect(greedy).toMatchObject({ base: 'fail', feedback: expect.stringContaining('MemoryError') });
});

test('inputs reach Python as they were written', async () => {
  const fields = '"task_id": 1, "prompt": "", "entry_point": "f", "canonical_solution": "f = lambda *a: repr(a)"';
  const inputs = '[[9007199254740993, 2.0, -Infinity, {"2": "NaN", "1": null}]]';
  const [task] = readTasks(fileOf(`{${fields}, "base_input": ${inputs}, "plus_input": {}}`));
  expect((await grade(task, ['f = lambda *a: ()']))[0]).toMatchObject({
    plus: 'pass',
    feedback: `Input: f(9007199254740993, 2.0, -inf, {"2": "NaN", "1": None})
Expected: "(9007199254740993, 2.0, -inf, {'2': 'NaN', '1': None})"
Actual: ()`,
  });
});

test.for([
  [
    '[1, {"a": 2, "b": 3}, {4, 5}]',
    '[True, __import__("collections").Counter(b=3, a=2.0), frozenset([5, 4])]',
    '[1, {}]',
  ],
  ['(1, 2)', '(1.0, 2 + 0j)', '[1, 2]'],
  ['10**30', 'int("1" + "0" * 30)', '10**30 + 1'],
  ['[0.3, 1e-9]', '[0.1 + 0.2, 0.0]', '[0.3001, 0.0]'],
  ['float("inf")', '1e999', '1e308'],
  ['[(n, "a")] * 200_000', '[(n, "A".lower()) for _ in range(200_000)]', '[(n, "a")] * 199_999 + [(n, "b")]'],
])('%s is matched by %s, and not by %s', async (expressions) => {
  const [reference, ...codes] = expressions.map((value) => `def times(n): return ${value}`);
  expect(await statuses(taskOf({ canonical_solution: reference }), codes)).toEqual(['pass pass', 'fail fail']);
});

test('a difference beyond the cut of a long value is pointed out', async () => {
  const task = taskOf({ canonical_solution: 'def times(n): return [0] * 5000' });
  const [{ feedback }] = await grade(task, ['def times(n): return [0] * 4999 + [1]']);
  expect(feedback).toContain('Difference: item 4999 should be 0, and is 1');
  expect(feedback.length).toBeLessThan(4000);
});

test('a task with an id of MBPP+ gets its argument types and its way of comparing', async () => {
  const reference = 'def times(a, b): return a + b + (9,)';
  const task = taskOf({ task_id: 'Mbpp/2', canonical_solution: reference, base_input: [[[1], [2]]], plus_input: [] });
  const [reordered, wrong] = await grade(task, ['times = lambda a, b: [9, *b, *a]', 'times = lambda a, b: a']);
  expect(reordered.base).toBe('pass');
  expect(wrong.feedback).toMatch(/^Input: times\(\(1,\), \(2,\)\)\nExpected: .* \(compared as sets\)\nActual: \{1\}$/);
});

test('the reference is run once, and one that fails is named', async () => {
  const home = temporaryFolder();
  const chancy = taskOf({ canonical_solution: 'import random\ndef times(n): return random.random()' });
  expect(await answerKeyOf(python, home, chancy)).toEqual(await answerKeyOf(python, home, chancy));
  await expect(grade(taskOf({ canonical_solution: 'def times(n): return 1 // n' }), [''])).rejects.toThrow(
    /reference solution of Times\/2 fails on times\(0\): it raised ZeroDivisionError/,
  );
});

test("a checker's assertions are read as data, and other lines are passed over", async () => {
  const reply = [
    '```python',
    'assert times(-3) == -6  # sign',
    'assert times(exit()) == 1',
    'assert other(1) == 2',
    'assert (',
  ];
  expect(await assertedTests(python, double, reply.join('\n'))).toMatchObject([{ call: 'times(-3)', expected: -6 }]);
});

test('the self-test passes, and fails when the harness cannot run', async () => {
  const home = temporaryFolder();
  const passed = async (using) => (await testGrader(using, home)).map((check) => check.passed);
  expect(await passed(python)).toEqual([true, true, true, true]);
  expect(await passed({ ...python, executable: 'true' })).toEqual([false, false, false, true]);
});
