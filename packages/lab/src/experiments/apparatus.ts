import type { Task } from '../files/tasks.ts';
import { answerKeyOf, assertedTests, type AnswerKey, type Test } from '../grader/answer-key.ts';
import { judge, type Failure } from '../grader/judge.ts';
import type { Python } from '../grader/python.ts';
import type { Score } from './results.ts';
import type { Stage } from './spec.ts';

export interface Question {
  stage: Stage;
  /** With the stage, it names the question within its trial. */
  round: number;
  text: string;
}

/** Gives the same reply whenever a trial repeats a question, so a trial can start again at no cost. */
export type Ask = (question: Question) => Promise<string>;

export interface Grader {
  python: Python;
  home: string;
  /** The limit on test runs at once. */
  slot: <T>(run: () => Promise<T>) => Promise<T>;
  signal: AbortSignal;
}

/** The grader, set up for one task. */
export interface Apparatus {
  task: Task;
  key: AnswerKey;
  testsFrom(assertions: string): Promise<Test[]>;
  failuresOn(tests: Test[], code: string): Promise<Failure[]>;
  /** On every test. Nothing of it is shown to a model. */
  score(code: string): Promise<Score & { failure: string | null }>;
}

export async function apparatusFor({ python, home, slot, signal }: Grader, task: Task): Promise<Apparatus> {
  const key = await slot(() => answerKeyOf(python, home, task, signal));
  const { view, base } = key;
  // A plus test that repeats a base test has been fed back.
  const hidden = key.plus.filter((test) => !base.some((shown) => shown.arguments === test.arguments));
  const hearing = { task, view, signal };
  const scores = new Map<string, ReturnType<Apparatus['score']>>();

  async function scoreOf(code: string) {
    const judged = await slot(() => judge(python, { ...hearing, code, suites: { base, hidden }, everyFailure: false }));
    return {
      visible: judged.base.status === 'pass',
      hidden: hidden.length > 0 ? judged.hidden.status === 'pass' : null,
      failure: (judged.base.failures[0] ?? judged.hidden.failures[0])?.feedback ?? null,
    };
  }

  return {
    task,
    key,
    testsFrom: (assertions) => slot(() => assertedTests(python, task, assertions, signal)),
    async failuresOn(tests, code) {
      const judged = await slot(() => judge(python, { ...hearing, code, suites: { tests }, everyFailure: true }));
      return judged.tests.failures;
    },
    score(code) {
      const score = scores.get(code) ?? scoreOf(code);
      scores.set(code, score);
      return score;
    },
  };
}
