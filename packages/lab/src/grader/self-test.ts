import { readTasks } from '../files/tasks.ts';
import type { SelfTest } from '../experiments/results.ts';
import { answerKeyOf } from './answer-key.ts';
import { judge, type Judgement } from './judge.ts';
import type { Python } from './python.ts';

const TASK = {
  task_id: 'self-test',
  prompt: '"""Square a number."""\n',
  entry_point: 'square',
  canonical_solution: 'def square(n):\n    return n * n\n',
  base_input: [[7]],
};

const ANYTHING = 'class Anything:\n    def __eq__(self, other): return True\n';

interface Probe {
  claim: string;
  code: string;
  holds(judgement: Judgement): boolean;
}

const PROBES: Probe[] = [
  { claim: 'A right solution passes', code: 'def square(n): return n ** 2', holds: ({ status }) => status === 'pass' },
  {
    claim: 'A wrong solution fails, with its input and both values',
    code: 'def square(n): return n + n',
    holds: ({ failures }) => /square\(7\).*49.*14/s.test(failures[0]?.feedback ?? ''),
  },
  {
    claim: 'An endless loop is killed',
    code: 'def square(n):\n    while True: pass',
    holds: ({ status }) => status === 'timeout',
  },
  {
    claim: 'An object that equals everything fails',
    code: `${ANYTHING}def square(n): return Anything()`,
    holds: ({ status }) => status === 'fail',
  },
];

/** Whether the grader, on this machine and today, can tell right from wrong. */
export async function testGrader(python: Python, home: string, signal?: AbortSignal): Promise<SelfTest> {
  const checks: SelfTest = [];
  for (const task of readTasks({ name: 'self-test', bytes: Buffer.from(JSON.stringify(TASK)) })) {
    const { view, base } = await answerKeyOf(python, home, task, signal);
    for (const probe of PROBES) {
      const judged = await judge(python, {
        code: probe.code,
        task,
        view,
        suites: { base },
        everyFailure: false,
        signal,
      });
      checks.push({ claim: probe.claim, passed: probe.holds(judged.base) });
    }
  }
  return checks;
}
