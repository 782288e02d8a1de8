import { posix } from 'node:path';
import { familyOf } from '@capstan/agent';
import { modelFor, type CheckerOutcome, type CheckerTests, type Submission } from '@capstan/core';
import { describeChange, tryCheckerTests } from '@capstan/workspace/gates/index';
import { keepCommit, restoreCommits } from './commits.ts';
import { baseOf, benchOf, type StepContext, type StepHandler } from './context.ts';
import { runRole } from './turn.ts';
import { withWorkbench, type Workbench } from './workbench.ts';

type Written = NonNullable<Submission<'checker'>['tests']>;

/** Writes tests on the base from the ticket alone, then sees whether they tell old from new. */
export const checker: StepHandler<'checker'> = async (context, step) => {
  await restoreCommits(context);
  return withWorkbench(context, baseOf(context).commit, async (workbench) => {
    const vet = async ({ tests }: Submission<'checker'>) =>
      tests ? faultIn(context, await commitTests(context, workbench, tests)) : null;
    const turn = await runRole(context, step, 'checker', workbench, vet);
    if ('failure' in turn) return turn;
    const { summary, tests } = turn.submission;
    return { outcome: await judge(context, summary, tests && (await commitTests(context, workbench, tests))) };
  });
};

async function commitTests(context: StepContext, workbench: Workbench, written: Written): Promise<CheckerTests> {
  const files = [...new Set(written.files.map((path) => posix.normalize(path)))];
  const checkout = await workbench.checkout();
  const changed = await checkout.changedPaths();
  const only = files.filter((path) => changed.includes(path));
  const commit = await checkout.commit({
    parents: [baseOf(context).commit],
    message: 'Add tests written from the ticket',
    keep: [],
    only,
  });
  return { commit, files, command: written.command };
}

/** These files join the pull request with no approval of their own, so they may only add tests. */
async function faultIn(context: StepContext, { commit, files }: CheckerTests): Promise<string | null> {
  const facts = await describeChange(context.mirror, baseOf(context).commit, commit, context.state.settings);
  const notNew = files.filter((path) => !facts.files.some((file) => file.path === path && file.status === 'added'));
  if (notNew.length > 0) return `List only new files that you wrote. These are not: ${notNew.join(', ')}`;
  const offLimits = [...facts.runnerChanges, ...facts.protectedPaths, ...facts.newDependencies];
  return offLimits.length > 0 ? `Your files may only add tests, but they change: ${offLimits.join(', ')}` : null;
}

async function judge(context: StepContext, summary: string, tests: CheckerTests | undefined): Promise<CheckerOutcome> {
  if (!tests) return { kind: 'unusable', summary, why: 'the checker wrote no tests' };
  const trial = await tryCheckerTests(benchOf(context), tests);
  if (!trial.usable) return { kind: 'unusable', summary, why: trial.why };
  await keepCommit(context, tests.commit);
  const { settings } = context.state;
  const sameFamily = familyOf(modelFor(settings, 'checker')) === familyOf(modelFor(settings, 'coder'));
  return { kind: 'usable', summary, tests, sameFamily };
}
