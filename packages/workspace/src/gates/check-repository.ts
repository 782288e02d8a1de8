import type { BaseSummary } from '@capstan/core';
import type { CheckOutcome, Trial } from '@capstan/core/repository-check';
import type { BaseRun } from './base-run.ts';
import { baseFault, gradeBase } from './base.ts';
import { inCheckout, type Bench } from './bench.ts';
import { isTelling, type KnownBad } from './known-bad.ts';

const HANG = "trap '' TERM; sleep 60 & sleep 60";
const HANG_LIMIT_MS = 500;

/** Tests the grader, with no model. It runs afresh, and later tickets use what it finds. */
export async function checkRepository(given: Bench, acknowledgedFailures = 0): Promise<CheckOutcome> {
  const started = Date.now();
  const bench: Bench = { ...given, cache: { get: async () => null, set: (key, json) => given.cache.set(key, json) } };
  const { base, knownBad: tried, summary } = await gradeBase(bench);
  const knownBad = isTelling(base) ? tried : null;
  const unacknowledged = baseFault(summary, acknowledgedFailures);
  const trials: Trial[] = [
    { name: 'base', ...baseTrial(base, summary, unacknowledged) },
    { name: 'known_bad', ...knownBadTrial(knownBad) },
    { name: 'hang', ...(await hangTrial(bench)) },
    { name: 'feedback', ...feedbackTrial(knownBad) },
  ];
  return {
    ok: trials.every(({ outcome }) => outcome !== 'failed'),
    trust: summary.trust,
    tests: summary.counts ?? { passed: 0, failed: 0, skipped: 0 },
    failures: base.failures,
    needsAcknowledgement: unacknowledged !== null,
    trials,
    durationMs: Date.now() - started,
  };
}

type Answer = Omit<Trial, 'name'>;
const passed = (summary: string): Answer => ({ outcome: 'passed', summary });
const failed = (text: string): Answer => ({ outcome: 'failed', summary: text.split('\n', 1).join('') });
const skipped = (summary: string): Answer => ({ outcome: 'skipped', summary });

function baseTrial(base: BaseRun, { trust, counts }: BaseSummary, unacknowledged: string | null): Answer {
  const refusal = base.unusable ?? unacknowledged;
  if (refusal) return failed(refusal);
  if (trust === 'no_command') return failed('No test command was found: set "test" in capstan.yml.');
  if (trust === 'no_tests')
    return failed('The test command runs no tests: add some, or correct "test" in capstan.yml.');
  const whole = base.failures.find(({ gate, isTest, detail }) => gate === 'tests' && !isTest && detail);
  if (whole) return failed(`The test command fails as a whole, and every change must mend that first. ${whole.detail}`);
  if (!counts)
    return passed('The test command passes. It gives no result for each test, so only its exit code is judged.');
  if (counts.passed === 0) return failed('No test passes, and a change can pass only if some test does.');
  return passed(`${counts.passed} passed, ${counts.failed} failed and ${counts.skipped} skipped on the base commit.`);
}

function knownBadTrial(knownBad: KnownBad | null): Answer {
  if (!knownBad) return skipped('There is no working test run to try a known-bad change on.');
  return knownBad.caughtBy
    ? passed('A change that breaks every source file was caught.')
    : failed(
        'The test command cannot fail: it passed with every source file broken. Make it run the code and keep its exit code.',
      );
}

async function hangTrial(bench: Bench): Promise<Answer> {
  const options = { timeoutMs: HANG_LIMIT_MS, signal: bench.signal };
  const { timedOut, durationMs } = await inCheckout(bench, bench.baseCommit, (checkout) => checkout.run(HANG, options));
  return timedOut && durationMs < 30_000
    ? passed('A command that hangs was killed, with its children.')
    : failed('A command that hangs was not killed in time: run "capstan doctor" to check the sandbox.');
}

function feedbackTrial(knownBad: KnownBad | null): Answer {
  const failure = knownBad?.caughtBy;
  if (!failure) return skipped('No failure was seen to judge.');
  return failure.emptySignal
    ? failed('A failure says nothing that a coder could act on: make the test command print what failed.')
    : passed(failure.isTest ? 'A failure names its test and says why.' : "A failure comes with the command's output.");
}
