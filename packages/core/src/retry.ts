import type { Caps } from './settings.ts';

/** The failing tests of each gate failure in a row, oldest first. */
export type GateStreak = string[][];

/** The rule for running until done. Tickets and the lab both follow it. */
export function afterGateFailure(
  streak: GateStreak,
  candidatesTried: boolean,
  caps: Pick<Caps, 'gateStreak' | 'candidates'>,
): 'retry' | 'candidates' | 'give_up' {
  if (candidatesTried) return 'give_up';
  if (streak.length < caps.gateStreak && !sameFailuresTwice(streak)) return 'retry';
  return caps.candidates > 0 ? 'candidates' : 'give_up';
}

function sameFailuresTwice(streak: GateStreak): boolean {
  const [before, last] = streak.slice(-2);
  return !!before && !!last && last.length > 0 && JSON.stringify(before) === JSON.stringify(last);
}

/** The fewest failures win, then the smallest change, then the earliest. */
export function bestAttempt<T extends { failures: number; size: number }>(attempts: T[]): T | undefined {
  return attempts.toSorted((a, b) => a.failures - b.failures || a.size - b.size)[0];
}
