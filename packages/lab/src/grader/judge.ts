import type { Task } from '../files/tasks.ts';
import type { Test } from './answer-key.ts';
import { matches } from './compare.ts';
import { feedbackOn } from './feedback.ts';
import { runHarness, type Outcome, type View } from './harness.ts';
import type { Python } from './python.ts';

/** Seconds of processor time. Each limit grows for a task whose reference is slow. */
export const CALL_SECONDS = 4;
const SUITE_SECONDS = 60;

export interface Failure {
  call: string;
  feedback: string;
}

export interface Judgement {
  status: 'pass' | 'fail' | 'timeout';
  failures: Failure[];
}

export interface Hearing<Name extends string> {
  task: Task;
  view: View;
  code: string;
  suites: Record<Name, Test[]>;
  /** Whether a suite goes on after its first failure. */
  everyFailure: boolean;
  callSeconds?: number;
  signal?: AbortSignal | undefined;
}

/** Runs code on suites of tests in one sandbox, and compares its results out here. */
export async function judge<Name extends string>(python: Python, hearing: Hearing<Name>) {
  const { task, view, code, everyFailure, callSeconds = CALL_SECONDS, signal } = hearing;
  const judgements: Record<string, Judgement> = {};

  const suites = Object.entries<Test[]>(hearing.suites).map(([name, tests]) => {
    const judgement: Judgement = (judgements[name] = { status: 'pass', failures: [] });
    function observer(outcome: Outcome, index: number): boolean {
      const test = tests[index];
      if (!test || passes(outcome, test, task.tolerance)) return false;
      if (judgement.status === 'pass') judgement.status = isTimeout(outcome) ? 'timeout' : 'fail';
      judgement.failures.push({ call: test.call, feedback: feedbackOn(test, outcome, view, code) });
      return !everyFailure;
    }
    return { ...limitsOf(tests, callSeconds), observer };
  });
  await runHarness(python, { code, entryPoint: task.entryPoint, view, loadSeconds: callSeconds, suites }, signal);
  return judgements as Record<Name, Judgement>;
}

const passes = (outcome: Outcome, { expected, alsoAccepted }: Test, tolerance: number) =>
  outcome.kind === 'returned' && [expected, ...alsoAccepted].some((value) => matches(outcome.value, value, tolerance));

const isTimeout = (outcome: Outcome) => outcome.kind === 'ended' && outcome.why.endsWith('_time');

function limitsOf(tests: Test[], callSeconds: number) {
  const calls = tests.map((test) => ({
    arguments: test.arguments,
    seconds: Math.max(callSeconds, 4 * test.referenceSeconds),
  }));
  const allCalls = calls.reduce((sum, { seconds }) => sum + seconds, callSeconds);
  const reference = tests.reduce((sum, { referenceSeconds }) => sum + referenceSeconds, 0);
  return { calls, seconds: Math.ceil(Math.min(allCalls + 1, Math.max(SUITE_SECONDS, 2 * reference))) };
}
