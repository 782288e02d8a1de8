import { failingTests, type GateReport } from '../evidence.ts';
import { remember, type Finding } from '../findings.ts';
import type { Subject } from '../roles.ts';
import type { EventOf, TicketEvent } from './events.ts';
import { afterResolution } from './resolution.ts';
import { limitsOf, unexcused, type Attempt, type Phase, type ReviewLoop, type TicketState } from './state.ts';
import { stepKey } from './steps.ts';

const REMARKS_KEPT = 50;
const HALTED = { active: [], failedDispatches: {}, stop: null, escalation: null, paused: false } satisfies Patch;

type Patch = Partial<TicketState>;

export const evolve = (state: TicketState, event: TicketEvent): TicketState => ({
  ...state,
  ...changesFrom(event, state),
});

function changesFrom(event: TicketEvent, state: TicketState): Patch {
  switch (event.type) {
    case 'ticket_queued':
      return { status: 'queued' };
    case 'ticket_started':
      return { status: 'running' };
    case 'ticket_paused':
      return { paused: true };
    case 'ticket_resumed':
      return { paused: false };
    case 'ticket_cancelled':
      return { ...HALTED, status: 'cancelled' };
    case 'ticket_merged':
      return { ...HALTED, status: 'merged' };
    case 'ticket_closed':
      return { ...HALTED, status: 'closed' };

    case 'step_dispatched':
      return { active: [...state.active, stepKey(event.step)] };
    case 'step_ended':
    case 'step_failed':
      return stepOver(event, state);

    case 'prepared': {
      const { settings, sources, base } = event;
      return {
        phase: 'plan',
        settings,
        sources,
        base,
        limits: limitsOf(settings),
        parents: [base.commit],
        origin: base.commit,
      };
    }
    case 'plan_submitted': {
      const next = event.lane === 'full' ? 'design' : afterDesign(state);
      return { ...authorTurn(state, event, next), design: event.design, lane: event.lane };
    }
    case 'design_submitted':
      return {
        ...authorTurn(state, event, 'design_review'),
        design: event.design,
        designLoop: { ...state.designLoop, round: event.round },
      };
    case 'review_submitted':
      return reviewSubmitted(event, state);
    case 'verdict_reached':
      return { ...recordFindings(state, event.subject, event.findings), ...afterVerdict(event, state) };

    case 'code_submitted':
      return codeSubmitted(event, state);
    case 'checker_submitted':
      return { checker: event.outcome };
    case 'tests_run':
      return testsRun(event, state);
    case 'candidates_started':
      return {
        phase: 'candidates',
        authorTurns: state.authorTurns + 1,
        codeLoop: { ...state.codeLoop, round: event.round },
        candidates: Object.fromEntries(event.names.map((name) => [name, null])),
      };
    case 'candidate_chosen':
      return candidateChosen(event, state);
    case 'verified':
      return verified(event, state);
    case 'false_accept':
      return {};

    case 'escalated':
      return { status: 'waiting', stop: null, escalation: event.escalation };
    case 'escalation_resolved':
      return afterResolution(state, event);

    case 'published': {
      const { pullRequest } = event;
      const { commit } = pullRequest;
      return { status: 'pr_open', phase: 'follow', pullRequest, parents: [commit], origin: commit, head: commit };
    }
    case 'branch_moved':
      return { phase: 'update' };
    case 'changes_requested':
      return { requests: [...state.requests, event.request], requestKeys: [...state.requestKeys, event.request.key] };
    case 'rework_started':
      return {
        ...recordFindings(state, 'code', event.findings),
        status: 'queued',
        phase: 'update',
        requests: [],
        mergeBase: state.requests.some(({ source }) => source === 'conflict'),
      };
    case 'branch_updated':
      return branchUpdated(event, state);
  }
}

function stepOver(event: EventOf<'step_ended' | 'step_failed'>, state: TicketState): Patch {
  const key = stepKey(event.step);
  const active = state.active.filter((other) => other !== key);
  const { [key]: failed = 0, ...others } = state.failedDispatches;
  if (event.type === 'step_ended') return { active, failedDispatches: others };
  const counts = event.failure.kind === 'invalid_output' || event.failure.kind === 'repeating';
  return {
    active,
    failedDispatches: { ...others, [key]: failed + Number(counts) },
    stop: state.stop ?? event.stop,
    head: event.unfinished ?? state.head,
  };
}

/** An author in doubt keeps the ticket in its phase, to take the turn again once a person has answered. */
const authorTurn = (state: TicketState, { doubt }: Pick<EventOf<'plan_submitted'>, 'doubt'>, next: Phase): Patch => ({
  authorTurns: state.authorTurns + 1,
  phase: doubt ? state.phase : next,
  stop: doubt ?? state.stop,
});

const afterDesign = ({ settings }: TicketState): Phase =>
  settings.approve.includes('design') ? 'design_approval' : 'code';

function updateLoop(state: TicketState, subject: Subject, update: (loop: ReviewLoop) => Partial<ReviewLoop>): Patch {
  const key = `${subject}Loop` as const;
  return { [key]: { ...state[key], ...update(state[key]) } };
}

function reviewSubmitted({ subject, lens, findings, unseen }: EventOf<'review_submitted'>, state: TicketState): Patch {
  const first = Object.keys(state[`${subject}Loop`].reviews).length === 0;
  return {
    ...updateLoop(state, subject, ({ reviews }) => ({ reviews: { ...reviews, [lens]: findings } })),
    unseen: first ? unseen : unseen.filter((path) => state.unseen.includes(path)),
  };
}

function recordFindings(state: TicketState, subject: Subject, findings: Finding[]): Patch {
  const superseded = new Set([...findings.map(({ id }) => id), ...state.rulings.map(({ finding }) => finding.id)]);
  const ruled = new Set(state.rulings.map(({ finding }) => finding.id));
  return updateLoop(state, subject, (loop) => ({
    ...remember(loop, findings),
    reviews: {},
    remarks: [
      ...findings.filter(({ id, blocking }) => !blocking && !ruled.has(id)),
      ...loop.remarks.filter(({ id }) => !superseded.has(id)),
    ].slice(0, REMARKS_KEPT),
  }));
}

function afterVerdict({ subject, decision }: EventOf<'verdict_reached'>, state: TicketState): Patch {
  if (decision === 'ready') return { phase: afterDesign(state), designStreak: 0 };
  if (decision === 'ship') return { phase: 'verify', reviewOwed: false };
  return subject === 'design' ? { phase: 'design', designStreak: state.designStreak + 1 } : { phase: 'code' };
}

function codeSubmitted(event: EventOf<'code_submitted'>, state: TicketState): Patch {
  const attempt: Attempt = { change: event.change, summary: event.summary, gates: null };
  if (event.candidate) {
    return { candidates: { ...state.candidates, [event.candidate]: attempt }, stop: event.doubt ?? state.stop };
  }
  return {
    ...authorTurn(state, event, 'gates'),
    attempt,
    head: event.change.commit,
    reviewOwed: true,
    codeLoop: { ...state.codeLoop, round: event.round },
  };
}

function testsRun({ candidate, commit, report }: EventOf<'tests_run'>, state: TicketState): Patch {
  const gated = (attempt: Attempt | null | undefined) => (attempt ? { ...attempt, gates: { commit, report } } : null);
  if (candidate) return { candidates: { ...state.candidates, [candidate]: gated(state.candidates[candidate]) } };
  return { attempt: gated(state.attempt), ...afterGates(state, report, state.reviewOwed ? 'code_review' : 'verify') };
}

function afterGates(state: TicketState, report: GateReport, next: Phase): Patch {
  const failures = unexcused(state, report.failures);
  if (failures.length === 0) return { phase: next, failures, gateStreak: [] };
  return { phase: 'code', failures, gateStreak: [...state.gateStreak, failingTests(failures)] };
}

function candidateChosen({ candidate, passed }: EventOf<'candidate_chosen'>, state: TicketState): Patch {
  const attempt = candidate ? state.candidates[candidate] : null;
  const adopted: Patch = attempt?.gates
    ? {
        attempt,
        head: attempt.change.commit,
        failures: unexcused(state, attempt.gates.report.failures),
        reviewOwed: true,
      }
    : {};
  const outcome: Patch = passed ? { phase: 'code_review', gateStreak: [] } : { phase: 'code', candidatesTried: true };
  return { ...adopted, ...outcome, candidates: {} };
}

function verified({ report, hidden }: EventOf<'verified'>, state: TicketState): Patch {
  const { attempt } = state;
  const whole: Patch =
    report && attempt?.gates
      ? { attempt: { ...attempt, gates: { ...attempt.gates, report } }, ...afterGates(state, report, 'publish') }
      : { phase: 'publish' };
  if (!hidden) return whole;
  return { ...whole, hiddenTests: hidden.failures.length > 0 ? 'failed' : 'passed' };
}

function branchUpdated(
  { baseCommit, parents, change, conflicts }: EventOf<'branch_updated'>,
  state: TicketState,
): Patch {
  return {
    phase: conflicts.length > 0 || state.codeLoop.blockers.length > 0 ? 'code' : 'gates',
    base: state.base && { ...state.base, commit: baseCommit },
    parents,
    origin: change.commit,
    head: change.commit,
    attempt: { change, summary: state.attempt?.summary ?? '', gates: null },
    failures: conflicts,
    mergeBase: false,
  };
}
