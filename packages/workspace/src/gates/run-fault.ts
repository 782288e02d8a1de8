import type { GateFailure } from '@capstan/core';
import { excerpt } from '../reports/excerpt.ts';
import type { TestResult } from '../reports/report.ts';
import type { TestRun } from './test-run.ts';

const FOUND_NO_TESTS = /\bno tests? (files |were )?(found|ran)\b|^Ran 0 tests|^Could not find '/im;

export const failedIn = ({ report }: TestRun): TestResult[] =>
  report?.tests.filter(({ outcome }) => outcome === 'failed') ?? [];

/** Most runners exit with an error when they find nothing to run. */
export function foundNoTests({ report, exitCode, timedOut, output }: TestRun): boolean {
  if (timedOut || report?.tests.length) return false;
  return FOUND_NO_TESTS.test(output) || (report !== null && report.fault === null && exitCode === 0);
}

/** What is wrong with a run as a whole, apart from the tests that failed in it. */
export function faultOf(run: TestRun, timeoutMs: number): string | null {
  const { report, exitCode, timedOut } = run;
  if (timedOut)
    return `It was stopped after ${Math.ceil(timeoutMs / 1000)} s, so something may hang. ${report?.fault ?? ''}`.trim();
  if (run.exceeded) return `It was stopped at the sandbox's limit on ${run.exceeded}.`;
  if (report?.fault) return report.fault;
  if (exitCode === 0 || failedIn(run).length > 0) return null;
  return `It exited with ${exitCode}${report?.tests.length ? ', though no test failed' : ''}.`;
}

export function commandFailure(
  gate: GateFailure['gate'],
  run: Pick<TestRun, 'command' | 'output'>,
  fault: string,
): GateFailure {
  const printed = excerpt(run.output);
  const detail = `${fault}\n\n${printed || 'It printed nothing.'}`;
  return { gate, name: run.command, isTest: false, location: null, detail, emptySignal: printed === '' };
}
