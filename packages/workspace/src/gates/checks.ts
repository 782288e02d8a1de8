import type { GateFailure } from '@capstan/core';
import { cleanerOf } from './bench.ts';
import { commandFailure, faultOf } from './run-fault.ts';
import type { Site } from './test-run.ts';

export async function runChecks({
  bench,
  checkout,
  timeoutMs,
}: Site): Promise<{ failures: GateFailure[]; timedOut: boolean; longestMs: number }> {
  const { settings, signal } = bench;
  const outcome = { failures: [] as GateFailure[], timedOut: false, longestMs: 0 };
  for (const command of settings.checks) {
    const result = await checkout.run(command, { timeoutMs, signal, services: true, outputLimit: 200_000 });
    signal.throwIfAborted();
    const run = { ...result, command, output: cleanerOf(bench)(result.output), report: null };
    const fault = faultOf(run, timeoutMs);
    if (fault) outcome.failures.push(commandFailure('checks', run, fault));
    outcome.timedOut ||= run.timedOut;
    outcome.longestMs = Math.max(outcome.longestMs, run.durationMs);
  }
  return outcome;
}
