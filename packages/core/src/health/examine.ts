import type { Action, Reason } from '../ticket/escalation.ts';
import type { EventOf, TicketEvent } from '../ticket/events.ts';
import { evolve } from '../ticket/evolve.ts';
import { NEW_TICKET, type Status, type TicketState } from '../ticket/state.ts';
import { capUseOf, type CapUse } from './cap-use.ts';
import { judgesOf, type Judge } from './judges.ts';
import { sum } from './measure.ts';
import { TestRotTracker, type TestRot } from './test-rot.ts';

/** Verdicts of `revise` in a row, each with a new blocker, that count as churn. Two is still ordinary. */
const CHURN_ROUNDS = 3;

export interface CallFacts {
  at: number;
  stepId: number;
  role: string;
  round: number;
  usd: number;
  /** Zero unless the call was measured. */
  inputTokens: number;
}

/** An event, with the state before it and after it. */
export interface Moment {
  event: TicketEvent;
  at: number;
  before: TicketState;
  after: TicketState;
}

/** What one ticket's log says about its loops. Reports add these up. */
export interface Examination {
  run: string;
  status: Status;
  spentUsd: number;
  tests: TestRot;
  codeRounds: number;
  /** In its longer review loop. */
  verdicts: number;
  findingReturned: boolean;
  treeReturned: boolean;
  churned: boolean;
  /** By round, from 1. */
  designBytes: number[];
  prompts: { role: string; round: number; tokens: number }[];
  caps: CapUse;
  escalations: { reason: Reason; action: Action | null }[];
  judges: Judge[];
}

export function examine(run: string, log: { event: TicketEvent; at: number }[], calls: CallFacts[]): Examination {
  let state = NEW_TICKET;
  const moments = log.map(({ event, at }): Moment => ({
    event,
    at,
    before: state,
    after: (state = evolve(state, event)),
  }));
  const all = <T extends TicketEvent['type']>(type: T) =>
    log.map(({ event }) => event).filter((event): event is EventOf<T> => event.type === type);

  const tracker = new TestRotTracker();
  const testRuns = new Map(
    all('tests_run').flatMap((event) => (event.candidate ? [] : [[event.round, event.failing_tests] as const])),
  );
  for (const failing of testRuns.values()) tracker.add(failing);

  const trees = all('code_submitted').flatMap(({ candidate, doubt, change }) =>
    candidate || doubt ? [] : change.tree,
  );
  const loops = ['design', 'code'].map((subject) =>
    all('verdict_reached').filter((verdict) => verdict.subject === subject),
  );
  const decisions = all('escalation_resolved');
  const firstCalls = new Map(
    calls
      .filter(({ inputTokens }) => inputTokens > 0)
      .reverse()
      .map((call) => [call.stepId, call]),
  );

  return {
    run,
    status: state.status,
    spentUsd: sum(calls, ({ usd }) => usd),
    tests: tracker.rot,
    codeRounds: trees.length,
    verdicts: Math.max(...loops.map((loop) => loop.length)),
    findingReturned: loops
      .flat()
      .some(({ findings }) => findings.some(({ blocking, history }) => blocking && history === 'returned')),
    treeReturned: new Set(trees).size < trees.length,
    churned: loops.some(churns),
    designBytes: all('design_submitted').map(({ design }) => new TextEncoder().encode(design.document).length),
    prompts: [...firstCalls.values()].map(({ role, round, inputTokens }) => ({ role, round, tokens: inputTokens })),
    caps: capUseOf(moments, calls),
    escalations: all('escalated').map(({ escalation }, i) => ({
      reason: escalation.reason,
      action: decisions[i]?.action ?? null,
    })),
    judges: judgesOf(moments),
  };
}

function churns(verdicts: EventOf<'verdict_reached'>[]): boolean {
  let inARow = 0;
  return verdicts.some(({ findings }) => {
    inARow = findings.some(({ blocking, history }) => blocking && history === 'new') ? inARow + 1 : 0;
    return inARow >= CHURN_ROUNDS;
  });
}
