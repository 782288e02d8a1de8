import type { StepFailure } from '@capstan/core';
import { commitMessage, keepChange, keepCommit, restoreCommits, withCheckerTests } from './commits.ts';
import { recorded, type StepContext, type StepHandler } from './context.ts';
import { runRole } from './turn.ts';
import { withWorkbench, type Workbench } from './workbench.ts';

/** A turn that was stopped from outside has done nothing wrong, so the next one starts from its work. */
const KEEPS_WORK: StepFailure['kind'][] = ['turn_limit', 'budget', 'provider'];

export const code: StepHandler<'code'> = async (context, step) => {
  const { state } = context;
  const origin = recorded(state.origin, 'origin');
  const from = step.candidate ? origin : (state.head ?? origin);
  await restoreCommits(context, from, ...state.parents);
  // The first coder and the candidates work blind to the checker's tests.
  const start = state.attempt && !step.candidate ? await withCheckerTests(context, from) : from;

  return withWorkbench(context, start, async (workbench) => {
    const turn = await runRole(context, step, 'coder', workbench);
    if ('submission' in turn) {
      const commit = await commitWork(context, workbench, turn.submission.summary);
      return { ...turn.submission, change: await keepChange(context, commit, state.parents) };
    }
    if (step.candidate || !workbench.opened() || !KEEPS_WORK.includes(turn.failure.kind)) return turn;
    const unfinished = await commitWork(context, workbench, 'Unfinished work.');
    await keepCommit(context, unfinished);
    return { ...turn, unfinished };
  });
};

async function commitWork(context: StepContext, workbench: Workbench, summary: string): Promise<string> {
  const { parents, checker } = context.state;
  const checkout = await workbench.checkout();
  // If the lock file cannot be resolved, the gates will say so to the next coder.
  await checkout.syncDependencies();
  const keep = checker?.kind === 'usable' ? checker.tests.files : [];
  return checkout.commit({ parents, message: commitMessage(context, summary), keep });
}
