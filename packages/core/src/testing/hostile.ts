import { blocker, changeOf, failedTest, reportOf, SimulatedTicket } from '../simulation/world.ts';
import { decide } from '../ticket/decide.ts';
import { hasEnded } from '../ticket/state.ts';
import { seeded } from './seeded.ts';

const MOST_MOVES = 3000;
const MOST_INTERVENTIONS = 8;

const FAILURES = [
  { kind: 'invalid_output', detail: 'prose' },
  { kind: 'invalid_output', detail: 'cut' },
  { kind: 'repeating', detail: 'read' },
  { kind: 'turn_limit', detail: 'calls' },
  { kind: 'budget', budget: { scope: 'ticket', limitUsd: 10 } },
  { kind: 'provider', detail: 'overloaded', shared: null },
  { kind: 'crashed', detail: 'lost' },
];

function hostileSteps({ chance, pick, below }) {
  const [failing, objecting, breaking, doubting] = Array.from({ length: 4 }, () => pick([0, 0, 0.1, 0.6, 1]));
  const turn = (result) => (step, state) => (chance(failing / 2) ? { fails: pick(FAILURES) } : result(step, state));
  const doubt = () =>
    chance(doubting / 4)
      ? pick([{ questions: [{ question: 'Which?', readings: ['a', 'b'] }] }, { noChange: 'done' }])
      : {};
  const tests = () => (chance(breaking) ? [`test ${below(4)}`] : []);
  return {
    plan: turn(() => ({
      ...doubt(),
      kind: pick(['behaviour', 'refactor', 'docs']),
      changes: { sourceFiles: below(6), protected: false },
    })),
    design: turn(doubt),
    review: turn(() => ({ findings: chance(objecting) ? [blocker(`claim ${below(1000)}`)] : [] })),
    code: turn((step) => ({
      ...doubt(),
      change: {
        ...changeOf(`code-${step.round}`, chance(0.1) ? { protectedPaths: ['.github/ci'] } : {}),
        empty: chance(doubting / 8),
      },
    })),
    checker: turn(() => (chance(0.2) ? { outcome: { kind: 'unusable', summary: 's', why: 'no tests' } } : {})),
    gates: () => ({ report: reportOf(...tests()) }),
    verify: () => ({
      report: chance(0.2) ? reportOf(...tests()) : null,
      hidden: chance(0.2) ? { counts: null, failures: tests().map(failedTest) } : null,
    }),
    publish: () => (chance(0.1) ? { pullRequest: null } : {}),
    update: () => (chance(0.2) ? { conflicts: [{ ...failedTest('a.js'), gate: 'conflicts', isTest: false }] } : {}),
  };
}

function person({ chance, pick, below }, { status, escalation, paused }) {
  if (paused) return { type: 'resume' };
  if (status === 'pr_open') {
    const request = {
      key: `${below(5)}`,
      source: pick(['ci', 'review', 'conflict']),
      findings: chance(0.7) ? [blocker('Rename it')] : [],
    };
    return chance(0.6)
      ? { type: 'request_changes', requests: [request] }
      : { type: pick(['mark_merged', 'mark_closed']) };
  }
  const { action } = chance(0.05) ? escalation.actions.at(-1) : pick(escalation.actions.slice(0, -1));
  const rulings = escalation.findings
    .filter(() => chance(0.3))
    .map(({ id }) => ({ finding: id, decision: pick(['waive', 'uphold', 'defer']) }));
  return { type: 'resolve', resolution: { action, rulings, note: 'Go on.', budgetUsd: 20 } };
}

/** Counts from the events alone, so that it does not share a mistake with the state's own counters. */
function breachIn(events, caps) {
  const room = { rounds: caps.designCeiling, turns: caps.authorTurns };
  const used = { rounds: 0, turns: 0, revises: 0, gateFailures: 0 };
  let dispatches = {};
  let waiting = false;
  for (const event of events) {
    const { type, step } = event;
    const key = JSON.stringify(step);
    if (type === 'plan_submitted' || type === 'design_submitted' || type === 'candidates_started') used.turns++;
    if (type === 'code_submitted' && !event.candidate) used.turns++;
    if (type === 'design_submitted') used.rounds++;
    if (type === 'verdict_reached' && event.subject === 'design')
      used.revises = event.decision === 'revise' ? used.revises + 1 : 0;
    if (type === 'tests_run' && !event.candidate)
      used.gateFailures = event.failing_tests.length > 0 ? used.gateFailures + 1 : 0;
    if (type === 'candidate_chosen' && event.passed) used.gateFailures = 0;
    if (type === 'step_failed' && ['invalid_output', 'repeating'].includes(event.failure.kind))
      dispatches[key] = (dispatches[key] ?? 0) + 1;
    if (type === 'step_ended') delete dispatches[key];
    if (type === 'escalated') waiting = true;
    if (type === 'escalation_resolved') {
      const { action, reason } = event;
      waiting = false;
      dispatches = {};
      if (action === 'continue') Object.assign(room, { rounds: room.rounds + 3, turns: room.turns + 4 });
      else room.turns = Math.max(room.turns, used.turns + 1);
      if (action === 'answer' || reason === 'no_change') room.rounds = Math.max(room.rounds, used.rounds + 1);
      if (action === 'continue' || action === 'accept') used.revises = 0;
      if (['continue', 'accept', 'answer'].includes(action) || reason === 'no_change') used.gateFailures = 0;
      // Failures that a person accepted no longer count, and the events do not say which those are.
      if (action === 'accept' || (reason === 'no_change' && action === 'approve'))
        caps = { ...caps, gateStreak: Infinity };
    }
    if (used.turns > room.turns) return 'author turns';
    if (type !== 'step_dispatched') continue;
    if (waiting) return 'a step while waiting';
    if ((dispatches[key] ?? 0) >= caps.dispatches) return 'dispatches';
    if (step.kind === 'design' && used.revises >= caps.designStreak) return 'design streak';
    if (step.kind === 'design' && used.rounds >= room.rounds) return 'design ceiling';
    if (step.kind === 'code' && !step.candidate && used.gateFailures >= caps.gateStreak) return 'gate streak';
  }
  return null;
}

/** Plays one ticket from a seed. The same seed always plays the same way. */
export function playHostileTicket(seed, rules = decide) {
  const random = seeded(seed);
  const { chance, pick, below } = random;
  const settings = {
    lane: pick(['auto', 'full', 'quick']),
    checker: chance(0.7),
    approve: pick([[], [], ['design'], ['pull_request']]),
    caps: chance(0.7)
      ? {}
      : {
          designStreak: 1 + below(4),
          designCeiling: 1 + below(7),
          gateStreak: 1 + below(4),
          candidates: below(3),
          authorTurns: 1 + below(16),
        },
  };
  const ticket = new SimulatedTicket(settings, rules);
  const behaviour = hostileSteps(random);
  let interventions = 0;
  for (let moves = 0; !hasEnded(ticket.state.status); moves++) {
    if (moves > MOST_MOVES) return { ticket, breach: 'never stopped' };
    if (chance(0.005)) ticket.send({ type: pick(['pause', 'pause', 'cancel']) });
    if (ticket.tick(behaviour, below(ticket.steps.length)) || hasEnded(ticket.state.status)) continue;
    if (ticket.state.status === 'running') return { ticket, breach: 'stuck' };
    if (!ticket.state.paused && ++interventions > MOST_INTERVENTIONS) break;
    if (ticket.send(person(random, ticket.state)).kind === 'refused')
      return { ticket, breach: 'an offered action was refused' };
  }
  return { ticket, breach: breachIn(ticket.events, ticket.state.settings.caps) };
}
