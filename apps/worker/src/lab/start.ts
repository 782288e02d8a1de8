import { entriesOf } from '@capstan/lab/experiments/entries';
import { MOST_TRIALS, type Spec, type SpecOf, type TaskSpec } from '@capstan/lab/experiments/spec';
import { fetchRelease } from '@capstan/lab/files/download';
import { MBPP_PLUS } from '@capstan/lab/files/official';
import { testGrader } from '@capstan/lab/grader/self-test';
import { getRepository } from '@capstan/store';
import { pastGateFailures } from '@capstan/store/lab/past-failures';
import type { ExperimentProgress } from '@capstan/store/lab/work';
import { checkRepository } from '@capstan/workspace/gates/index';
import { openSite } from '../site.ts';
import { readBase } from '../steps/prepare.ts';
import type { LabContext } from './context.ts';
import { graderOf } from './grader.ts';

/** Runs at every start and resume. Nothing is spent until whatever will judge the trials has passed its own test. */
export async function startExperiment(context: LabContext, spec: Spec): Promise<ExperimentProgress> {
  const selfTest = await (spec.kind === 'replay' ? testGates(context, spec) : testTaskGrader(context));
  const failed = selfTest.find(({ passed }) => !passed);
  if (failed) return { selfTest, problem: `The self-test failed, so no result could be trusted. ${failed.claim}` };
  if (context.experiment._count.trials > 0) return { selfTest };
  return { selfTest, trials: await (spec.kind === 'replay' ? replayTrials(context, spec) : taskTrials(context, spec)) };
}

async function testTaskGrader(context: LabContext) {
  const grader = await graderOf(context, { afresh: true });
  return grader.slot(() => testGrader(grader.python, grader.home, grader.signal));
}

async function testGates(context: LabContext, { repositoryId }: SpecOf<'replay'>) {
  const repository = await getRepository(context.store, Number(repositoryId));
  const site = { ...context, ...(await openSite(context, repository, context.signal)) };
  const { commit, settings } = await readBase(site, repository);
  const { trials } = await checkRepository({ ...site, baseCommit: commit, settings }, repository.acknowledgedFailures);
  return trials
    .filter(({ outcome }) => outcome !== 'skipped')
    .map(({ summary, outcome }) => ({ claim: summary, passed: outcome === 'passed' }));
}

async function taskTrials({ experiment: { dataset, samples }, config }: LabContext, spec: TaskSpec) {
  const tasks = dataset ? { name: spec.dataset, bytes: dataset } : await fetchRelease(config.workspace.home, MBPP_PLUS);
  const pool = samples && spec.kind === 'checker' ? { name: spec.samples ?? '', bytes: samples } : null;
  return entriesOf(spec, tasks, pool).map((input) => ({ name: input.task.id, input }));
}

async function replayTrials({ store }: LabContext, { repositoryId, limit }: SpecOf<'replay'>) {
  const failures = await pastGateFailures(store, Number(repositoryId), limit ?? MOST_TRIALS);
  return failures.map((input) => ({ name: `Ticket ${input.ticketId}, round ${input.round}`, input }));
}
