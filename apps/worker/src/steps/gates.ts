import { unexcused, type GateReport } from '@capstan/core';
import { loadAttachments } from '@capstan/store';
import { runGates, runHiddenTests } from '@capstan/workspace/gates/index';
import { keepCommit, restoreCommits, withCheckerTests } from './commits.ts';
import { baseOf, benchOf, recorded, type StepContext, type StepHandler } from './context.ts';

export const gates: StepHandler<'gates'> = async (context, { candidate }) => {
  const { state } = context;
  const { change } = recorded(candidate ? state.candidates[candidate] : state.attempt, 'attempt');
  await restoreCommits(context, change.commit);
  const commit = await withCheckerTests(context, change.commit);
  if (commit !== change.commit) await keepCommit(context, commit);
  return { commit, report: await gateReport(context, commit, 'quick') };
};

/** What runs last: the whole suite, if only the quick command has run, and then the hidden tests. */
export const verify: StepHandler<'verify'> = async (context) => {
  const { store, ticket, state } = context;
  const { commit, report: quick } = recorded(state.attempt?.gates, 'gate result');
  await restoreCommits(context, commit);
  const report = quick.scope === 'quick' ? await gateReport(context, commit, 'full') : null;
  if (report && unexcused(state, report.failures).length > 0) return { report, hidden: null };

  const hiddenTests = await loadAttachments(store, ticket.id, 'hidden_test');
  const files = hiddenTests.map(({ name, content }) => ({ path: name, content: content.toString() }));
  return { report, hidden: files.length > 0 ? await runHiddenTests(benchOf(context), { commit, files }) : null };
};

function gateReport(context: StepContext, commit: string, scope: GateReport['scope']): Promise<GateReport> {
  const { checker } = context.state;
  const tests = checker?.kind === 'usable' ? checker.tests : null;
  return runGates(benchOf(context), { commit, scope, checker: tests, mends: testsToMend(context) });
}

/** Failures on the base are not the coder's, unless the design or the ticket names them. */
function testsToMend(context: StepContext): string[] {
  const { ticket, state } = context;
  const named = baseOf(context).failing.filter((name) => `${ticket.title}\n${ticket.body}`.includes(name));
  return [...new Set([...(state.design?.mends ?? []), ...named])].sort();
}
