import type { Caps } from '../settings.ts';
import type { Reason } from '../ticket/escalation.ts';
import { blocker, reportOf, SimulatedTicket, type Behaviour } from './world.ts';

interface DrivenCap {
  cap: keyof Caps;
  limit: number;
  /** The count at which the ticket stopped for this cap's reason; null if it never did. */
  firedAt: number | null;
  ok: boolean;
}

interface Drive {
  cap: keyof Caps;
  reason: Reason;
  behaviour: Behaviour;
  count: (ticket: SimulatedTicket) => number;
}

const FAR = 100_000;

const objectingTo = (subject: string): Behaviour => ({
  review: (step) =>
    step.subject === subject ? { findings: [blocker(`A new doubt in round ${step.round}`)] } : undefined,
});

const DRIVES: Drive[] = [
  {
    cap: 'designStreak',
    reason: 'design_streak',
    behaviour: objectingTo('design'),
    count: ({ state }) => state.designLoop.round,
  },
  {
    cap: 'designCeiling',
    reason: 'design_ceiling',
    behaviour: objectingTo('design'),
    count: ({ state }) => state.designLoop.round,
  },
  {
    cap: 'gateStreak',
    reason: 'tests_failing',
    behaviour: { gates: ({ round }) => ({ report: reportOf(`test ${round}`) }) },
    count: ({ state }) => state.gateStreak.length,
  },
  {
    cap: 'authorTurns',
    reason: 'turn_budget',
    behaviour: objectingTo('code'),
    count: ({ state }) => state.authorTurns,
  },
  {
    cap: 'dispatches',
    reason: 'invalid_output',
    behaviour: { plan: () => ({ fails: { kind: 'invalid_output', detail: 'prose' } }) },
    count: ({ events }) => events.filter(({ type }) => type === 'step_failed').length,
  },
];

/** Drives each cap of the ticket rules to its limit, with the others out of the way. */
export function driveCaps(caps: Caps): DrivenCap[] {
  const outOfTheWay = Object.fromEntries(DRIVES.map(({ cap }) => [cap, FAR]));
  return DRIVES.map(({ cap, reason, behaviour, count }) => {
    const ticket = new SimulatedTicket({ lane: 'full', caps: { ...caps, ...outOfTheWay, [cap]: caps[cap] } }).run(
      behaviour,
    );
    const firedAt = ticket.state.escalation?.reason === reason ? count(ticket) : null;
    return { cap, limit: caps[cap], firedAt, ok: firedAt === caps[cap] };
  });
}
