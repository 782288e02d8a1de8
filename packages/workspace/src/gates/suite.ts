import type { GateFailure } from '@capstan/core';
import { explainFailures } from '../reports/feedback.ts';
import type { TestResult } from '../reports/report.ts';
import type { BaseRun } from './base-run.ts';
import { commandFailure, failedIn, faultOf, foundNoTests } from './run-fault.ts';
import { runTests, type RunMode, type TestSite, type TestRun } from './test-run.ts';

/** Runs a command, and once more if a test that matters fails. A test that passes either time is flaky. */
export async function runAllowingFlakes(
  site: TestSite,
  command: string,
  mode: RunMode,
  mayBeFlaky: (test: TestResult) => boolean,
): Promise<{ run: TestRun; flaky: string[] }> {
  const first = await runTests(site, command, mode);
  if (!first.report || faultOf(first, site.timeoutMs) || !failedIn(first).some(mayBeFlaky))
    return { run: first, flaky: [] };
  const second = await runTests(site, command, mode);
  if (!second.report || faultOf(second, site.timeoutMs)) return { run: first, flaky: [] };

  const earlier = new Map(first.report.tests.map((test) => [test.name, test]));
  const later = new Map(second.report.tests.map((test) => [test.name, test]));
  const flaky: string[] = [];
  // The second run may reach tests that the first one's failure cut off.
  const tests = [...new Map([...later, ...earlier]).values()].map((test): TestResult => {
    const outcomes = [earlier, later].map((run) => run.get(test.name)?.outcome);
    if (!outcomes.includes('failed') || !outcomes.includes('passed')) return test;
    if (!mayBeFlaky(test)) return { ...test, outcome: 'failed' };
    flaky.push(test.name);
    return { ...test, outcome: 'passed', message: '' };
  });
  const withoutFlakes = second.wentOn ? second.exitCode : 0;
  const exitCode = tests.some(({ outcome }) => outcome === 'failed') ? first.exitCode : withoutFlakes;
  return { run: { ...first, exitCode, report: { tests, fault: null } }, flaky };
}

/** The failures that a run of the repository's own tests is blamed for. One that owes evidence must pass a test. */
export async function suiteFailures(
  { tree, timeoutMs }: TestSite,
  run: TestRun,
  base: BaseRun,
  isBlamed: (test: TestResult) => boolean,
  owesEvidence: boolean,
): Promise<GateFailure[]> {
  // With no tests on the base either, approval says that the suite is no evidence.
  if (foundNoTests(run) && (base.foundNoTests || !owesEvidence)) return [];
  const blamed = failedIn(run).filter(isBlamed);
  const failures = await explainFailures('tests', blamed, run.output, tree);
  const fault = faultOf(run, timeoutMs) ?? (blamed.length === 0 && owesEvidence ? lackOfEvidence(run, base) : null);
  return fault ? [...failures, commandFailure('tests', run, fault)] : failures;
}

function lackOfEvidence({ report }: TestRun, base: BaseRun): string | null {
  if (!report)
    return base.tests?.length ? `It reported no tests, though the base commit has ${base.tests.length}.` : null;
  return report.tests.some(({ outcome }) => outcome === 'passed') ? null : 'No test passed, so the run shows nothing.';
}
