import type { GateFailure, GateReport } from '@capstan/core';
import { pathsOf, type Change } from '../change/change.ts';
import { runnerChanges } from '../change/runner-changes.ts';
import { countTests, type TestResult } from '../reports/report.ts';
import type { BaseRun, KnownTest } from './base-run.ts';
import { traceTests } from './lineage.ts';
import { maskedFailure } from './masked-errors.ts';
import { commandFailure, failedIn } from './run-fault.ts';
import { runAllowingFlakes, suiteFailures } from './suite.ts';
import type { TestSite, TestRun } from './test-run.ts';

const MOST_NAMES = 300;

interface Question {
  base: BaseRun;
  change: Change;
  scope: 'quick' | 'full';
  mends: string[];
  /** The results of the checker's tests, which the suite may run again. */
  checked: TestResult[];
  checkerFiles: string[];
}

type Answer = Omit<GateReport, 'scope' | 'durationMs'> & { timedOut: boolean };

/** Runs the repository's tests, and sorts what goes wrong into what the change did and what it did not. */
export async function testsGate(
  site: TestSite,
  { base, change, scope, mends, checked, checkerFiles }: Question,
): Promise<Answer> {
  const { settings } = site.bench;
  const command = scope === 'quick' ? settings.quickTest : settings.test;
  if (!command) return { failures: [], counts: null, inherited: [], flaky: [], missing: [], timedOut: false };

  const before = base.tests ?? [];
  const mustPass = ({ name, title, file }: KnownTest) =>
    mends.some((wanted) => wanted === file || wanted === title || endsWithName(name, wanted));
  const excused = before.filter((test) => test.outcome === 'failed' && !mustPass(test));
  const blamedAlready = new Set(checked.filter(({ outcome }) => outcome === 'failed').map(({ name }) => name));
  const settled = new Set([...blamedAlready, ...excused.map(({ name }) => name)]);
  // With nothing to excuse, the command's own exit code is the better witness.
  const mode = before.some(({ outcome }) => outcome === 'failed') ? 'go-on' : 'record';
  const { run, flaky } = await runAllowingFlakes(
    site,
    command,
    mode,
    (test) => !settled.has(test.name) && !mustPass(test),
  );

  const known = new Set(before.map(({ name }) => name));
  // A test that the checker wrote must not stand in for one that the coder removed.
  const checkerNames = new Set(checked.map(({ name }) => name));
  const after = (run.report?.tests ?? []).filter(
    ({ name, file }) => known.has(name) || !(checkerNames.has(name) || checkerFiles.includes(file ?? '')),
  );
  const heirs = traceTests(before, after, change.files);
  const inherited = new Set(excused.map(({ name }) => heirs.get(name)?.name));
  const owesEvidence = scope === 'full' && blamedAlready.size === 0;
  const isBlamed = ({ name }: TestResult) => !inherited.has(name) && !blamedAlready.has(name);
  const failures = await suiteFailures(site, run, base, isBlamed, owesEvidence);

  const ran = scope === 'full' ? before.filter(({ outcome }) => outcome !== 'skipped') : [];
  const skipped = ran.filter(({ name }) => heirs.get(name)?.outcome === 'skipped');
  // A file that does not load takes its tests with it, and is a failure already.
  const stoppedShort =
    failures.some(({ isTest }) => !isTest) ||
    failedIn(run).some((test) => test.title === '' && !inherited.has(test.name));
  const absent = stoppedShort ? [] : ran.filter(({ name, title }) => title !== '' && !heirs.has(name));
  if (owesEvidence && failures.length === 0) {
    const masked = maskedFailure(site, run, { base, change, checkerFiles });
    const unreported = masked ?? (await cutShortFailure(site, run, absent, change));
    if (unreported) failures.push(unreported);
  }
  return {
    failures,
    counts: run.report && countTests(run.report.tests),
    inherited: listed(failedIn(run).filter(({ name }) => inherited.has(name))),
    flaky: flaky.slice(0, MOST_NAMES),
    missing: listed([...absent, ...skipped]),
    timedOut: run.timedOut,
  };
}

const endsWithName = (name: string, wanted: string) =>
  name === wanted || [' > ', '::', '.'].some((joint) => name.endsWith(joint + wanted));

function listed(tests: KnownTest[]): string[] {
  const names = tests.slice(0, MOST_NAMES).map(({ name }) => name);
  return tests.length > MOST_NAMES ? [...names, `and ${tests.length - MOST_NAMES} more`] : names;
}

/** Tests that someone removed go to a person. Those that vanish with nothing done to them show a run that ended early. */
async function cutShortFailure(
  site: TestSite,
  run: TestRun,
  absent: KnownTest[],
  change: Change,
): Promise<GateFailure | null> {
  if (absent.length === 0 || change.files.some(({ status }) => status === 'deleted')) return null;
  const touched = new Set(change.files.flatMap(pathsOf));
  const touchesTests = change.files.some(
    ({ kind, status, path }) => status !== 'added' && (kind === 'test' || path.endsWith('.rs')),
  );
  // One test of several may rightly go with the data that it was made from.
  const groupOf = ({ name, file, title }: KnownTest) => file ?? name.slice(0, -title.length);
  const stillRun = new Set(run.report?.tests.filter(({ title }) => title !== '').map(groupOf));
  const vanished = absent.filter(
    (test) =>
      !stillRun.has(groupOf(test)) &&
      (test.file && change.head.has(test.file) ? !touched.has(test.file) : !touchesTests),
  );
  if (vanished.length === 0 || (await runnerChanges(change, site.bench.settings)).length > 0) return null;
  const names = listed(vanished).slice(0, 20).join('\n');
  const fault = `These tests ran on the base commit and no longer do, though their files are unchanged:\n${names}`;
  return commandFailure('tests', run, fault);
}
