import type { BaseSummary, SuiteTrust } from '@capstan/core';
import { countTests } from '../reports/report.ts';
import { SetupError } from '../setup-error.ts';
import { runBase, type BaseRun } from './base-run.ts';
import type { Bench } from './bench.ts';
import { tryKnownBad, type KnownBad } from './known-bad.ts';

const TOLERATED_FAILURES = 5;
const TOLERATED_SHARE = 1 / 20;

/** Runs the gates on the base commit, and tests whether they can tell a broken change from it. */
export async function measureBase(bench: Bench): Promise<BaseSummary> {
  const { base, summary } = await gradeBase(bench);
  if (base.unusable) throw new SetupError(base.unusable);
  return summary;
}

export async function gradeBase(
  bench: Bench,
): Promise<{ base: BaseRun; knownBad: KnownBad | null; summary: BaseSummary }> {
  const { test } = bench.settings;
  const base = await runBase(bench);
  const knownBad = test && !base.foundNoTests && !base.unusable ? await tryKnownBad(bench, base, test) : null;
  const trust: SuiteTrust = knownBad
    ? knownBad.caughtBy
      ? 'trusted'
      : 'cannot_fail'
    : test
      ? 'no_tests'
      : 'no_command';
  const failing = base.failures.map(({ name }) => name);
  return {
    base,
    knownBad,
    summary: { trust, counts: base.tests && countTests(base.tests), failing, durationMs: base.durationMs },
  };
}

/** A suite that cannot reach its database would otherwise excuse every change. */
export function baseFault({ counts, failing }: BaseSummary, acknowledgedFailures: number): string | null {
  if (!counts) return null;
  const { failed, passed } = counts;
  if (failed <= Math.max(TOLERATED_FAILURES, (failed + passed) * TOLERATED_SHARE, acknowledgedFailures)) return null;
  return [
    `${failed} of ${failed + passed} tests fail on the base commit: mend them, give them the services they need in capstan.yml, or acknowledge the failures.`,
    ...failing.slice(0, 20),
  ].join('\n');
}
