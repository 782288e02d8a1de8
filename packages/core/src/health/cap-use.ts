import type { Reason } from '../ticket/escalation.ts';
import { NEW_TICKET, type TicketState } from '../ticket/state.ts';
import type { CallFacts, Moment } from './examine.ts';
import { sum } from './measure.ts';

export const CAP_REASONS = {
  designStreak: 'design_streak',
  designCeiling: 'design_ceiling',
  gateStreak: 'tests_failing',
  authorTurns: 'turn_budget',
  budget: 'budget',
  dispatches: 'invalid_output',
  turnCalls: 'no_progress',
  providerMinutes: 'provider',
  expiredLeases: 'crashed',
} satisfies Record<string, Reason>;
export type Cap = keyof typeof CAP_REASONS;

/** The caps that are asked before an author's turn: what each counts, and the phases in which it can fire. */
const COUNTED = {
  designStreak: { count: (state: TicketState) => state.designStreak, phases: ['design'] },
  designCeiling: { count: (state: TicketState) => state.designLoop.round, phases: ['design'] },
  gateStreak: { count: (state: TicketState) => state.gateStreak.length, phases: ['code'] },
  authorTurns: { count: (state: TicketState) => state.authorTurns, phases: ['plan', 'design', 'code'] },
};
type CountedCap = keyof typeof COUNTED;

export type CapUse = Partial<Record<Cap, { used: number; limit: number }>> &
  Record<CountedCap, { used: number; limit: number; stopsUsd: number[] }>;

/** How near each cap came. `stopsUsd[n - 1]` is what had been spent when a limit of n would have fired. */
export function capUseOf(moments: Moment[], calls: CallFacts[]): CapUse {
  const { settings, limits } = moments.at(-1)?.after ?? NEW_TICKET;
  const most = (amount: (state: TicketState) => number) =>
    moments.reduce((top, { after }) => Math.max(top, amount(after)), 0);

  function counted(cap: CountedCap) {
    const { count, phases } = COUNTED[cap];
    const stopsUsd: number[] = [];
    for (const { event, before, at } of moments) {
      const wentOn =
        event.type === 'candidates_started' || (event.type === 'step_dispatched' && event.step.kind === before.phase);
      if (!wentOn || !phases.includes(before.phase)) continue;
      while (stopsUsd.length < count(before)) stopsUsd.push(sum(calls, (call) => (call.at <= at ? call.usd : 0)));
    }
    return { used: most(count), limit: settings.caps[cap], stopsUsd };
  }

  const callsByStep = new Map<number, number>();
  for (const { stepId } of calls) callsByStep.set(stepId, (callsByStep.get(stepId) ?? 0) + 1);
  return {
    designStreak: counted('designStreak'),
    designCeiling: counted('designCeiling'),
    gateStreak: counted('gateStreak'),
    authorTurns: counted('authorTurns'),
    budget: { used: sum(calls, ({ usd }) => usd), limit: limits.budgetUsd },
    dispatches: {
      used: most(({ failedDispatches }) => Math.max(0, ...Object.values(failedDispatches))),
      limit: settings.caps.dispatches,
    },
    turnCalls: { used: Math.max(0, ...callsByStep.values()), limit: settings.caps.turnCalls },
  };
}
