import type { Stage } from '../workload/stage.ts';

export interface Handover {
  from: string;
  to: string;
  ms: number;
}

/** From the last reply of each turn to the first request of the next. Reviewers who run together count as one turn. */
export function handovers({ calls, times }: Stage): Handover[] {
  return calls.flatMap(({ role, round }, index) => {
    const before = calls[index - 1];
    if (!before || (before.role === role && before.round === round)) return [];
    return [{ from: before.role, to: role, ms: (times[index] ?? 0) - (times[index - 1] ?? 0) }];
  });
}

export const intervals = (times: number[]): number[] => times.slice(1).map((time, index) => time - (times[index] ?? 0));
