import type { Task } from '../files/tasks.ts';
import type { Test } from './answer-key.ts';
import { matches } from './compare.ts';
import { feedbackOn } from './feedback.ts';
import { runHarness, type Outcome, type View } from './harness.ts';
import type { Python } from './python.ts';

/**
 * Seconds of processor time. Each limit grows for a task whose reference is slow. EvalPlus gave a call one second until
 * 2025, then four for the sake of busy machines, which processor time does not feel.
 */
const CALL_SECONDS = 1;
const LOAD_CALLS = 4;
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
  const loadSeconds = LOAD_CALLS * callSeconds;
  let answered = false;

  const suites = Object.entries<Test[]>(hearing.suites).map(([name, tests]) => {
    const failed: { test: Test; outcome: Outcome }[] = [];
    function observer(outcome: Outcome, index: number): boolean {
      const test = tests[index];
      answered ||= outcome.kind !== 'ended';
      if (!test || passes(outcome, test, task.tolerance)) return false;
      failed.push({ test, outcome });
      return !everyFailure;
    }
    return { name, failed, run: { ...limitsOf(tests, callSeconds, loadSeconds), observer } };
  });
  const job = { code, entryPoint: task.entryPoint, view, loadSeconds, suites: suites.map(({ run }) => run) };
  await runHarness(python, job, signal);

  const judgements = suites.map(({ name, failed }): [string, Judgement] => [
    name,
    {
      status: statusOf(failed[0]?.outcome, answered),
      failures: failed.map(({ test, outcome }) => ({
        call: test.call,
        feedback: feedbackOn(test, outcome, view, code),
      })),
    },
  ]);
  return Object.fromEntries(judgements) as Record<Name, Judgement>;
}

const passes = (outcome: Outcome, { expected, alsoAccepted }: Test, tolerance: number) =>
  outcome.kind === 'returned' && [expected, ...alsoAccepted].some((value) => matches(outcome.value, value, tolerance));

/** As in EvalPlus, code that answers on some inputs and is too slow on another has failed that test. */
function statusOf(firstFailure: Outcome | undefined, answered: boolean): Judgement['status'] {
  if (!firstFailure) return 'pass';
  const why = firstFailure.kind === 'ended' && firstFailure.why;
  return why === 'suite_time' || (why === 'call_time' && !answered) ? 'timeout' : 'fail';
}

function limitsOf(tests: Test[], callSeconds: number, loadSeconds: number) {
  const calls = tests.map((test) => ({
    arguments: test.arguments,
    seconds: Math.max(callSeconds, 4 * test.referenceSeconds),
  }));
  const allCalls = calls.reduce((sum, { seconds }) => sum + seconds, loadSeconds);
  const reference = tests.reduce((sum, { referenceSeconds }) => sum + referenceSeconds, 0);
  return { calls, seconds: Math.ceil(Math.min(allCalls + 1, Math.max(SUITE_SECONDS, 2 * reference))) };
}
