import type { TicketState } from './state.ts';

export interface Concern {
  kind:
    | 'requested'
    | 'unverified'
    | 'untested'
    | 'tests_removed'
    | 'runner_changed'
    | 'protected_path'
    | 'new_dependency'
    | 'new_source';
  summary: string;
  items: string[];
}

/** How the change was verified beyond its gates, or why it did not need to be. */
export type Verification = 'checker' | 'docs' | 'refactor' | 'checker_off' | 'unverified';

export function verificationOf({ attempt, checker, design, settings }: TicketState): Verification {
  if (checker?.kind === 'usable') return 'checker';
  if (attempt?.change.facts.docsOnly) return 'docs';
  if (design?.kind === 'refactor') return 'refactor';
  return settings.checker ? 'unverified' : 'checker_off';
}

const UNTESTED = {
  no_command: 'the repository has no test command',
  no_tests: 'the test command runs no tests',
  cannot_fail: 'the test command passed a known-bad change',
};

/** Apply or escalate: the pull request opens only when this is empty. */
export function openConcerns(state: TicketState): Concern[] {
  const { attempt, base, checker, settings } = state;
  if (!attempt?.gates || !base) throw new Error('Only a change that went through the gates can be judged');
  const { facts } = attempt.change;
  const { commit, report } = attempt.gates;
  const verification = verificationOf(state);
  const testsNowRun = base.trust === 'no_tests' && !!report.counts?.passed;
  const needsSuite = verification !== 'checker' && verification !== 'docs' && !testsNowRun;

  const concerns: Concern[] = [
    {
      kind: 'unverified',
      summary: 'No independent test shows the new behaviour',
      items:
        verification === 'unverified' ? [checker?.kind === 'unusable' ? checker.why : 'the checker did not run'] : [],
    },
    {
      kind: 'untested',
      summary: 'The test suite is no evidence',
      items: needsSuite && base.trust !== 'trusted' ? [UNTESTED[base.trust]] : [],
    },
    {
      kind: 'tests_removed',
      summary: 'Tests were removed, skipped or weakened',
      items: [...report.missing, ...facts.disabledTests],
    },
    { kind: 'runner_changed', summary: 'The way tests run was changed', items: facts.runnerChanges },
    { kind: 'protected_path', summary: 'A protected path was changed', items: facts.protectedPaths },
    newDependencies(state),
    {
      kind: 'requested',
      summary: 'This repository asks for approval of each pull request',
      items: settings.approve.includes('pull_request') ? [`commit ${commit}`] : [],
    },
  ];
  return concerns.filter((concern) => concern.items.length > 0 && !isApproved(state, concern));
}

const newDependencies = ({ attempt }: TicketState): Concern => ({
  kind: 'new_dependency',
  summary: 'A new package or source was added',
  items: attempt?.change.facts.newDependencies ?? [],
});

export const unapprovedSources = ({ failures }: TicketState) =>
  failures.find(({ unapproved }) => unapproved)?.unapproved;

/** Asked before a source is fetched. The other new packages come along, so that the person is asked once. */
export function sourceConcerns(state: TicketState): Concern[] {
  const items = unapprovedSources(state)?.sources;
  if (!items) return [];
  const concerns: Concern[] = [{ kind: 'new_source', summary: 'Not installed yet', items }, newDependencies(state)];
  return concerns.filter((concern) => concern.items.length > 0);
}

/** An approval covers the content that the person saw. Only a dependency stays approved when the change moves on. */
export function concernKeys(state: TicketState, { kind, items }: Concern): string[] {
  if (kind === 'new_source') return state.failures.flatMap(({ unapproved }) => unapproved?.key ?? []);
  const scope = kind === 'new_dependency' ? '' : state.attempt?.gates?.commit;
  return kind === 'unverified' || kind === 'untested' ? [kind] : items.map((item) => `${kind} ${item} ${scope}`);
}

const isApproved = (state: TicketState, concern: Concern) =>
  concernKeys(state, concern).every((key) => state.approved.includes(key));
