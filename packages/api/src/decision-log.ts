import type { EventOf, Finding, FindingResponse, GateFailure, TestCounts, TicketEvent } from '@capstan/core';

type Entry = [summary: string, details?: string[]];

const responses = (given: FindingResponse[]) =>
  given.map(({ finding, action, note }) => `${finding} ${action}${note && `: ${note}`}`);
const findings = (raised: Finding[]) =>
  raised.map(({ id, severity, blocking, claim }) => `${id} (${severity}${blocking ? ', blocking' : ''}): ${claim}`);
const failures = (failed: GateFailure[]) =>
  failed.map(({ name, emptySignal }) => `${name}${emptySignal ? ' (empty signal)' : ''}`);
const counted = (counts: TestCounts | null) => (counts ? `: ${counts.passed} passed, ${counts.failed} failed` : '');
const author = (candidate: string | null) => (candidate ? `Candidate ${candidate}` : 'The coder');

/** The events that people read, in words. The rest is the engine's bookkeeping. */
const ENTRIES: { [T in TicketEvent['type']]?: (event: EventOf<T>) => Entry } = {
  ticket_queued: () => ['Queued.'],
  ticket_paused: () => ['Paused.'],
  ticket_resumed: () => ['Resumed.'],
  ticket_cancelled: () => ['Cancelled.'],
  ticket_merged: () => ['The pull request was merged.'],
  ticket_closed: ({ why }) => [why === 'rejected' ? 'The pull request was closed.' : 'Closed with no change.'],
  prepared: ({ base }) => [`Started from ${base.branch} at ${base.commit.slice(0, 10)}${counted(base.counts)}.`],
  step_failed: ({ step, failure }) => [
    `A ${step.kind} step ended with no result (${failure.kind.replace('_', ' ')}).`,
    'detail' in failure ? [failure.detail] : [],
  ],
  plan_submitted: (event) => [`The plan takes the ${event.lane} lane.`, responses(event.responses)],
  design_submitted: (event) => [`The designer submitted round ${event.round}.`, responses(event.responses)],
  verdict_reached: (event) => [
    `The verdict on ${event.subject} round ${event.round} is ${event.decision}.`,
    [...findings(event.findings), ...event.resolved.map((id) => `${id} resolved`)],
  ],
  code_submitted: (event) => [
    `${author(event.candidate)} submitted round ${event.round}.`,
    [event.summary, ...responses(event.responses)],
  ],
  checker_submitted: ({ outcome }) =>
    outcome.kind === 'usable'
      ? ["The checker's tests tell the old behaviour from the new.", outcome.tests.files]
      : ['The checker gave no usable tests.', [outcome.why]],
  tests_run: ({ round, candidate, report }) => [
    `The gates ${report.failures.length > 0 ? 'failed' : 'passed'} in round ${round}` +
      `${candidate ? ` for candidate ${candidate}` : ''}${counted(report.counts)}.`,
    failures(report.failures),
  ],
  candidates_started: ({ names }) => [`${names.length} fresh candidates started from the base.`],
  candidate_chosen: ({ candidate, passed }) => [
    passed ? `Candidate ${candidate} passed and was chosen.` : 'No candidate passed.',
  ],
  verified: ({ report, hidden }) => {
    const failed = [...(report?.failures ?? []), ...(hidden?.failures ?? [])];
    const tests = hidden ? `, hidden tests included${counted(hidden.counts)}` : '';
    return [`The last checks ${failed.length > 0 ? 'failed' : 'passed'}${tests}.`, failures(failed)];
  },
  false_accept: ({ by, shownBy }) => [`A false accept, shown by the ${shownBy.replaceAll('_', ' ')}.`, by],
  escalated: ({ escalation }) => [`Stopped for a person. ${escalation.summary}`],
  escalation_resolved: ({ action, note, rulings, amendments, design, budgetUsd }) => [
    `Decided: ${action.replace('_', ' ')}${budgetUsd ? ` to $${budgetUsd.toFixed(2)}` : ''}.`,
    [
      ...(note && amendments.length === 0 ? [note] : []),
      ...amendments.map(({ question, answer }) => `${question} ${answer}`),
      ...rulings.map((ruling) => `${ruling.finding.id} ${ruling.decision}${ruling.note && `: ${ruling.note}`}`),
      ...(design ? ['The design was edited.'] : []),
    ],
  ],
  published: ({ pullRequest }) => [`Published commit ${pullRequest.commit.slice(0, 10)}.`],
  branch_moved: () => ['The branch has commits from someone else. They are kept.'],
  changes_requested: ({ request }) => [
    `The pull request needs more work (${request.source}).`,
    request.findings.map(({ claim }) => claim),
  ],
  branch_updated: ({ conflicts }) => ['The work was brought up to date with its branch.', failures(conflicts)],
};

export const LOGGED_EVENTS = Object.keys(ENTRIES);

/** Null for an event that the log leaves out. */
export function describeEvent(event: TicketEvent): { summary: string; details: string[] } | null {
  const describe = ENTRIES[event.type] as ((event: TicketEvent) => Entry) | undefined;
  if (!describe) return null;
  const [summary, details = []] = describe(event);
  return { summary, details };
}
