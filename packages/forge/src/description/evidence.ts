import { plural } from '@capstan/core/plural';
import { verificationOf, type GateReport, type TicketState, type Verification } from '@capstan/core';
import { bullets, code, phrase } from './markdown.ts';

const LIST_LIMIT = 2000;

const VERIFICATION: Record<Exclude<Verification, 'checker'>, string> = {
  docs: 'none needed, as only documentation changed',
  refactor: 'none, as this is a refactor and the existing tests stand for it',
  checker_off: 'none, as the checker is turned off',
  unverified: '**none. The change is unverified**, and a gatekeeper approved it as such',
};

const HIDDEN_TESTS: Record<TicketState['hiddenTests'], string | null> = {
  none: null,
  passed: 'passed',
  failed: '**failed**',
  accepted: '**failed**, and a gatekeeper accepted the change',
};

const NO_EVIDENCE = {
  no_command: 'the repository has no test command',
  no_tests: 'the test command ran no tests on the base',
  cannot_fail: 'the test command passed a known-bad change',
};

/** What Capstan observed, and what it did not, as a Markdown list. */
export function describeEvidence(state: TicketState): string {
  const { attempt, settings } = state;
  const report = attempt?.gates?.report;
  const facts = attempt?.change.facts;
  const hidden = HIDDEN_TESTS[state.hiddenTests];
  return [
    `- Tests: ${report ? tests(state, report) : 'not run'}.`,
    ...named('Checks', settings.checks),
    ...named(
      '**Still failing**, and accepted by a gatekeeper',
      report?.failures.map(({ name }) => name),
    ),
    ...named('Failing on the base too', report?.inherited),
    ...named('Flaky: failed, then passed, on this commit', report?.flaky),
    `- Independent tests: ${independentTests(state)}.`,
    ...(hidden ? [`- Hidden tests: ${hidden}.`] : []),
    `- Reviewed by models for: ${settings.reviewers.join(', ')}.`,
    ...named('**No reviewer saw the whole diff of**', state.unseen),
    ...named('Approved changes to how tests run', facts?.runnerChanges),
    ...named('Approved changes to protected paths', facts?.protectedPaths),
    ...named('Approved new dependencies', facts?.newDependencies),
  ].join('\n');
}

const named = (label: string, names: string[] = []) =>
  names.length > 0 ? [`- ${label}:`, bullets(names.map(code), LIST_LIMIT, '  ')] : [];

function tests({ settings, base }: TicketState, { counts, failures }: GateReport): string {
  const trust = base?.trust ?? 'trusted';
  if (!settings.test || trust === 'no_command') return `**none**, as ${NO_EVIDENCE.no_command}`;
  const outcome = counts
    ? `${counts.passed} passed, ${counts.failed} failed and ${counts.skipped} skipped`
    : `${failures.some(({ gate }) => gate === 'tests') ? 'failed' : 'passed'}, with no result for each test,`;
  const doubted = trust === 'cannot_fail' || (trust === 'no_tests' && !counts?.passed);
  return `${outcome} under ${code(settings.test)}${doubted ? `. **This is no evidence**: ${NO_EVIDENCE[trust]}` : ''}`;
}

function independentTests(state: TicketState): string {
  const { checker, attempt } = state;
  const verification = verificationOf(state);
  if (verification !== 'checker') {
    const why = verification === 'unverified' && checker?.kind === 'unusable' ? ` (${phrase(checker.why)})` : '';
    return VERIFICATION[verification] + why;
  }
  const failed = attempt?.gates?.report.failures.some(({ gate }) => gate === 'checker');
  const files = checker?.kind === 'usable' ? checker.tests.files : [];
  const sameFamily = checker?.kind === 'usable' && checker.sameFamily;
  return [
    `a checker that never saw this change wrote ${plural(files.length, 'file')} (${files.map(code).join(', ')})`,
    failed ? '. **They do not all pass**' : '. They fail on the base and pass here',
    sameFamily ? '. Coder and checker are of one model family, so they may share a misreading' : '',
  ].join('');
}
