import type { ChangeFacts, GateFailure, GateReport } from '../evidence.ts';
import { resolveSettings, type SettingsLayer } from '../settings.ts';
import type { SubmittedFinding } from '../submissions.ts';
import { decide, type Command, type Decision } from '../ticket/decide.ts';
import type { TicketEvent } from '../ticket/events.ts';
import { NEW_TICKET, type Change, type TicketState } from '../ticket/state.ts';
import type { FinishedStep, Step, StepFailure, StepKind, StepOf, StepResults } from '../ticket/steps.ts';

/** How each kind of step turns out. A kind that is left out, or gives nothing, goes well. */
export type Behaviour = {
  [K in StepKind]?: (
    step: StepOf<K>,
    state: TicketState,
  ) => Partial<StepResults[K]> | { fails: StepFailure } | undefined;
};

const PLAIN_FACTS: ChangeFacts = {
  files: [{ path: 'src/cart.js', status: 'modified', kind: 'source', added: 1, removed: 1 }],
  docsOnly: false,
  changedTests: [],
  disabledTests: [],
  runnerChanges: [],
  protectedPaths: [],
  newDependencies: [],
};

export const changeOf = (commit: string, facts: Partial<ChangeFacts> = {}): Change => ({
  commit,
  tree: commit,
  empty: false,
  facts: { ...PLAIN_FACTS, ...facts },
});

export const blocker = (claim: string): SubmittedFinding => ({
  id: '1',
  severity: 'major',
  blocking: true,
  location: 'src/cart.js:1',
  claim,
});

export const failedTest = (name: string): GateFailure => ({
  gate: 'tests',
  name,
  isTest: true,
  location: null,
  detail: 'expected 1, got 2',
  emptySignal: false,
});

export const reportOf = (...failing: string[]): GateReport => ({
  scope: 'full',
  failures: failing.map(failedTest),
  counts: { passed: 5, failed: failing.length, skipped: 0 },
  inherited: [],
  flaky: [],
  missing: [],
  durationMs: 1,
});

/** One ticket, moved by the real rules, with made-up step results in place of workers. */
export class SimulatedTicket {
  state = NEW_TICKET;
  readonly events: TicketEvent[] = [];
  /** Dispatched and not yet finished. */
  steps: Step[] = [];
  private readonly settings: SettingsLayer;
  private readonly rules: typeof decide;

  constructor(settings: SettingsLayer = {}, rules = decide) {
    this.settings = settings;
    this.rules = rules;
    this.send({ type: 'queue' });
  }

  send(command: Command): Decision {
    const decision = this.rules(this.state, command);
    if (decision.kind === 'refused') return decision;
    this.state = decision.state;
    this.events.push(...decision.events);
    for (const event of decision.events) if (event.type === 'step_dispatched') this.steps.push(event.step);
    if (this.state.active.length === 0) this.steps = [];
    return decision;
  }

  /** Finishes one step, or starts the ticket. False when only a person or the forge can move it. */
  tick(behaviour: Behaviour, index = 0): boolean {
    const [step] = this.steps.splice(index, 1);
    if (!step) return this.send({ type: 'start' }).kind === 'accepted';
    const decision = this.send(commandFor(step, this.state, behaviour, this.settings));
    if (decision.kind === 'refused')
      throw new Error(`The rules refused the result of their own step: ${decision.message}`);
    return true;
  }

  /** Runs until the ticket waits or ends, or for `mostSteps`. */
  run(behaviour: Behaviour = {}, mostSteps = 10_000): this {
    for (let steps = 0; steps < mostSteps && this.tick(behaviour); steps++);
    return this;
  }
}

/** What a worker would send for this step. */
export function commandFor(step: Step, state: TicketState, behaviour: Behaviour, settings: SettingsLayer): Command {
  const outcome = behaviour[step.kind]?.(step as never, state) ?? {};
  if ('fails' in outcome) return { type: 'fail_step', step, failure: outcome.fails };
  return {
    type: 'finish_step',
    step: { ...step, result: { ...wellDone(step, state, settings), ...outcome } } as FinishedStep,
  };
}

function wellDone({ kind }: Step, state: TicketState, settings: SettingsLayer): StepResults[StepKind] {
  const commit = `commit-${state.authorTurns}`;
  const design = { document: 'Change the cart.', readSet: [], kind: 'behaviour' as const };
  const results: { [K in StepKind]: () => StepResults[K] } = {
    prepare: () => ({
      ...resolveSettings({ ticket: settings }),
      base: { branch: 'main', commit: 'base', trust: 'trusted', counts: null, failing: [], durationMs: 1 },
    }),
    plan: () => ({ ...design, changes: { sourceFiles: 3, protected: false } }),
    design: () => design,
    review: () => ({ findings: [], unseen: [] }),
    code: () => ({ summary: 'Changed the cart.', change: changeOf(commit) }),
    checker: () => ({
      outcome: {
        kind: 'usable',
        summary: 'Tests.',
        sameFamily: true,
        tests: { commit, files: ['a.test.js'], command: 'test' },
      },
    }),
    gates: () => ({ commit, report: reportOf() }),
    verify: () => ({ report: null, hidden: null }),
    publish: () => ({ pullRequest: { url: null, number: null, commit } }),
    update: () => ({ baseCommit: 'base', parents: [commit], change: changeOf(commit), conflicts: [] }),
  };
  return results[kind]();
}
