import type { GateFailure } from '@capstan/core';
import type { Change } from '../change/change.ts';
import { readComplaints } from '../reports/complaints.ts';
import type { BaseRun } from './base-run.ts';
import { addedTo, asOldCheck, type FailedCheck, type OldCheck } from './checks.ts';
import { commandFailure, failedIn } from './run-fault.ts';
import type { TestSite, TestRun } from './test-run.ts';

/** How compilers and linters put it. Tests print much else that says `error` and names a file. */
const ERROR_AT_PLACE = /[:(]\d+\W*((fatal )?error\b|[A-Z]+\d+ )|^error(\[\w+\])?: .*:\d+/;

/** A test that fails explains the command's exit code, and so would hide a compiler or linter that the command runs. */
function besideTests({ tree }: TestSite, run: TestRun): FailedCheck {
  const messages = failedIn(run).map(({ message }) => message);
  const complaints = readComplaints(run.output, (path) => tree.has(path)).filter(
    ({ text, file }) => file && ERROR_AT_PLACE.test(text) && !messages.some((message) => message?.includes(text)),
  );
  return { failure: commandFailure('tests', run, 'It reports errors.'), complaints };
}

export const errorsOnBase = (site: TestSite, run: TestRun): OldCheck => ({
  ...asOldCheck(besideTests(site, run)),
  failsOnWarnings: false,
});

/** For a run in which only inherited tests fail: what else in it the change is blamed for. */
export function maskedFailure(
  site: TestSite,
  run: TestRun,
  { base, change, checkerFiles }: { base: BaseRun; change: Change; checkerFiles: string[] },
): GateFailure | null {
  if (run.exitCode === 0 || failedIn(run).length === 0) return null;
  if (base.errors) return addedTo(base.errors, besideTests(site, run), change, checkerFiles);
  return commandFailure(
    'tests',
    run,
    `It exited with ${run.exitCode}, for a reason other than its inherited failures.`,
  );
}
