import type { GateFailure, GateReport } from '@capstan/core';
import { readChange } from '../change/change.ts';
import { runBase, timeoutFor } from './base-run.ts';
import { cleanerOf, inCheckout, knownSecrets, once, type Bench } from './bench.ts';
import type { CheckerTests } from './checker-tests.ts';
import { addedTo, runChecks } from './checks.ts';
import { conflictFailures, secretFailures } from './content-gates.ts';
import { requireFullPass } from './own-tests.ts';
import { runTests } from './test-run.ts';
import { testsGate } from './tests-gate.ts';

export interface GateRequest {
  commit: string;
  scope: 'quick' | 'full';
  checker: CheckerTests | null;
  /** Tests and checks that fail on the base and that this change must make pass. */
  mends: string[];
}

const NOT_RUN: GateReport = {
  scope: 'full',
  failures: [],
  counts: null,
  inherited: [],
  flaky: [],
  missing: [],
  durationMs: 0,
};

/** Judges a commit against the base, in a clean checkout. Each tree is judged once. */
export async function runGates(bench: Bench, given: GateRequest): Promise<GateReport> {
  const { mirror, baseCommit, settings } = bench;
  const request: GateRequest = { ...given, scope: settings.quickTest ? given.scope : 'full' };
  const { commit, scope, checker, mends } = request;
  const trees = await Promise.all([mirror.treeOf(baseCommit), mirror.treeOf(commit)]);
  const inputs = ['gates', trees, scope, checker?.files, checker?.command, mends];
  const { report } = await once(
    bench,
    inputs,
    () => judge(bench, request),
    ({ isFinal }) => isFinal,
  );
  return report;
}

/** A timeout or a failed install may be the machine's doing, so neither is final. */
async function judge(bench: Bench, request: GateRequest): Promise<{ report: GateReport; isFinal: boolean }> {
  const { commit, scope, checker, mends } = request;
  const change = await readChange(bench.mirror, bench.baseCommit, commit, bench.settings);
  const unfit = [...conflictFailures(change.files), ...(await secretFailures(change.files, knownSecrets(bench)))];
  if (unfit.length > 0) return { report: { ...NOT_RUN, scope, failures: unfit }, isFinal: true };

  const base = await runBase(bench);
  return inCheckout(bench, commit, async (checkout) => {
    const uninstallable = await checkout.install();
    if (uninstallable) {
      const failures = [{ ...uninstallable, detail: cleanerOf(bench)(uninstallable.detail) }];
      return { report: { ...NOT_RUN, scope, failures }, isFinal: false };
    }

    const started = Date.now();
    const site = { bench, checkout, tree: change.head, timeoutMs: timeoutFor(bench, base) };
    // The checker's tests go first: the change's own tests could rewrite them.
    const checkerRun = checker && (await runTests(site, checker.command));
    const checked = checker && checkerRun && (await requireFullPass('checker', checker.files, site, checkerRun, base));
    const tests = await testsGate(site, {
      base,
      change,
      scope,
      mends,
      checked: checked?.tests ?? [],
      checkerFiles: checker?.files ?? [],
    });
    const checks = await runChecks(site);

    const failures: GateFailure[] = [];
    const inherited: string[] = [];
    for (const check of checks.failed) {
      const { name } = check.failure;
      const old = !mends.includes(name) && base.failedChecks.find(({ command }) => command === name);
      const failure = old ? addedTo(old, check, change, checker?.files ?? []) : check.failure;
      if (failure) failures.push(failure);
      else inherited.push(name);
    }
    failures.push(...(checked?.failures ?? []));
    const report: GateReport = {
      scope,
      failures: [
        ...failures,
        ...tests.failures.filter(({ name }) => !failures.some((failure) => failure.name === name)),
      ],
      counts: tests.counts,
      inherited: [...inherited, ...tests.inherited],
      flaky: tests.flaky,
      missing: tests.missing,
      durationMs: Date.now() - started,
    };
    return { report, isFinal: !checkerRun?.timedOut && !tests.timedOut && !checks.timedOut };
  });
}
