import type { GateFailure } from '@capstan/core';
import { openTree } from '../detect/tree.ts';
import { explainFailures } from '../reports/feedback.ts';
import type { TestResult } from '../reports/report.ts';
import { inCheckout, once, type Bench } from './bench.ts';
import { asOldCheck, runChecks, type OldCheck } from './checks.ts';
import { errorsOnBase } from './masked-errors.ts';
import { commandFailure, failedIn, faultOf, foundNoTests } from './run-fault.ts';
import { runAllowingFlakes } from './suite.ts';
import type { TestRun } from './test-run.ts';

const FIRST_RUN_LIMIT_MS = 3_600_000;
const TIMEOUT_FLOOR_MS = 60_000;
const TIMEOUT_MULTIPLE = 5;

export type KnownTest = Pick<TestResult, 'name' | 'file' | 'title' | 'outcome'>;

/** What the tests and checks do on the base commit. Every change is judged against it. */
export interface BaseRun {
  /** Null when the runner gave no result for each test. */
  tests: KnownTest[] | null;
  foundNoTests: boolean;
  failures: GateFailure[];
  failedChecks: OldCheck[];
  /** What the test command complains of besides its tests. Null when it exits with 0. */
  errors: OldCheck | null;
  /** Why no change could ever pass, with the remedy. */
  unusable: string | null;
  durationMs: number;
  /** The longest that any one command took. */
  longestMs: number;
}

const NOTHING_RUN: BaseRun = {
  tests: null,
  foundNoTests: false,
  failures: [],
  failedChecks: [],
  errors: null,
  unusable: null,
  durationMs: 0,
  longestMs: 0,
};

export const timeoutFor = ({ settings }: Bench, base: BaseRun): number =>
  settings.timeout ? settings.timeout * 1000 : TIMEOUT_FLOOR_MS + TIMEOUT_MULTIPLE * base.longestMs;

export async function runBase(bench: Bench): Promise<BaseRun> {
  const { mirror, baseCommit, settings } = bench;
  if (!settings.setup && !settings.test && settings.checks.length === 0) return NOTHING_RUN;
  const inputs = ['base', await mirror.treeOf(baseCommit)];
  return once(
    bench,
    inputs,
    () => measure(bench),
    ({ unusable }) => !unusable,
  );
}

async function measure(bench: Bench): Promise<BaseRun> {
  const { mirror, baseCommit, settings } = bench;
  const tree = await openTree(mirror, baseCommit);
  const timeoutMs = settings.timeout ? settings.timeout * 1000 : FIRST_RUN_LIMIT_MS;
  return inCheckout(bench, baseCommit, async (checkout) => {
    await checkout.install();
    const site = { bench, checkout, tree, timeoutMs };
    const suite = settings.test ? await runAllowingFlakes(site, settings.test, 'go-on', () => true) : null;
    const checks = await runChecks(site);
    const checkFailures = checks.failed.map(({ failure }) => failure);
    const failedChecks = checks.failed.map(asOldCheck);
    if (!suite) return { ...NOTHING_RUN, failures: checkFailures, failedChecks, longestMs: checks.longestMs };

    const { run } = suite;
    const fault = foundNoTests(run) ? null : faultOf(run, timeoutMs);
    const whole = fault ? [commandFailure('tests', run, fault)] : [];
    const cause = fault && whyUnusable(run);
    return {
      tests: run.report?.tests.map(({ name, file, title, outcome }) => ({ name, file, title, outcome })) ?? null,
      foundNoTests: foundNoTests(run),
      failures: [...(await explainFailures('tests', failedIn(run), run.output, tree)), ...whole, ...checkFailures],
      failedChecks,
      errors: run.exitCode === 0 ? null : errorsOnBase(site, run),
      unusable: cause ? `${cause}\n${whole[0]?.detail}` : null,
      durationMs: run.durationMs,
      longestMs: Math.max(run.durationMs, checks.longestMs),
    };
  });
}

/** Any other failure may be the very bug that a ticket is about. */
function whyUnusable({ command, timedOut, exitCode }: TestRun): string | null {
  if (timedOut)
    return `"${command}" does not finish on the base commit: mend the hang, or raise "timeout" in capstan.yml.`;
  if (exitCode === 125) return 'A service did not start for the tests: correct "services" in capstan.yml.';
  if (exitCode === 126 || exitCode === 127) {
    return `"${command}" needs a program that cannot be run: install it, or correct "setup" or "test" in capstan.yml.`;
  }
  return exitCode === 0
    ? `"${command}" gives no complete report on the base commit: correct "test" or "report" in capstan.yml.`
    : null;
}
