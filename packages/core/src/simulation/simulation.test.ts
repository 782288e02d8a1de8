import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../settings.ts';
import { playHostileTicket } from '../testing/hostile.ts';
import { decide } from '../ticket/decide.ts';
import { evolve } from '../ticket/evolve.ts';
import { NEW_TICKET } from '../ticket/state.ts';
import { driveCaps } from './drive-caps.ts';

const seeds = (count) => Array.from({ length: count }, (_, i) => i + 1);

test('10,000 hostile tickets each end or wait within their caps', () => {
  const reasons = new Set();
  const statuses = new Set();
  const breaches = seeds(10_000).flatMap((seed) => {
    const { ticket, breach } = playHostileTicket(seed);
    for (const event of ticket.events) if (event.type === 'escalated') reasons.add(event.escalation.reason);
    statuses.add(ticket.state.status);
    return breach ? [`seed ${seed}: ${breach}`] : [];
  });
  expect(breaches.slice(0, 10)).toEqual([]);
  expect(reasons.size).toBe(13);
  expect(statuses).toEqual(new Set(['cancelled', 'closed', 'merged', 'pr_open', 'waiting']));
});

test('the simulation catches a streak cap that is waived while there is a blocker', () => {
  const withExemption = (state, command) => {
    const hasBlocker = state.designLoop.blockers.length > 0;
    return decide(hasBlocker ? { ...state, designStreak: 0 } : state, command);
  };
  const breaches = seeds(300).map((seed) => playHostileTicket(seed, withExemption).breach);
  expect(breaches).toContain('design streak');
});

test('replaying the stored events gives the same state', () => {
  for (const seed of seeds(200)) {
    const { ticket } = playHostileTicket(seed);
    expect(JSON.parse(JSON.stringify(ticket.events)).reduce(evolve, NEW_TICKET)).toEqual(ticket.state);
  }
});

test.each([
  DEFAULT_SETTINGS.caps,
  { ...DEFAULT_SETTINGS.caps, designStreak: 7, designCeiling: 1, gateStreak: 5, authorTurns: 40, dispatches: 1 },
])('each cap fires exactly at its limit', (caps) => {
  const driven = driveCaps(caps);
  expect(driven).toHaveLength(5);
  for (const { cap, firedAt } of driven) expect([cap, firedAt]).toEqual([cap, caps[cap]]);
});
