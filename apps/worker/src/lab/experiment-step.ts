import { DEFAULT_SETTINGS } from '@capstan/core';
import { specSchema } from '@capstan/lab/experiments/spec';
import { LabInputError } from '@capstan/lab/files/json-lines';
import { WrongKeyError, type ClaimedStep } from '@capstan/store';
import type { ExperimentStep } from '@capstan/store/lab/experiments';
import { finishExperimentStep, loadExperiment, type ExperimentProgress } from '@capstan/store/lab/work';
import { SetupError } from '@capstan/workspace';
import { faultPoint } from '../fault-points.ts';
import type { Host } from '../host.ts';
import { persist } from '../persist.ts';
import { Halted, type LabContext } from './context.ts';
import { replayTrial } from './replay.ts';
import { startExperiment } from './start.ts';
import { taskTrial } from './task-trial.ts';

/** Does one step of an experiment, and wakes workers for the trials that can follow. */
export async function runExperimentStep(
  host: Host,
  id: number,
  lease: ClaimedStep,
  signal: AbortSignal,
): Promise<void> {
  const step = lease.spec as ExperimentStep;
  const experiment = await loadExperiment(host.store, id);
  const progress = await progressOf({ ...host, lease, experiment, signal }, step);
  signal.throwIfAborted();
  const next = await persist(() => finishExperimentStep(host.store, id, { lease, step }, progress));
  faultPoint('result_stored');
  await host.queue.wake(next);
}

async function progressOf(context: LabContext, step: ExperimentStep): Promise<ExperimentProgress> {
  const { experiment, lease } = context;
  if (experiment.status !== 'running') return {};
  if (lease.lostLeases >= DEFAULT_SETTINGS.caps.expiredLeases) {
    return { problem: `A step was lost each time a worker took it. ${lease.error ?? 'The log may say why.'}` };
  }
  const spec = specSchema.parse(experiment.spec);
  try {
    if (step.kind === 'experiment_start') return await startExperiment(context, spec);
    const trial = { ...context, trial: { experimentId: experiment.id, trialNumber: step.number } };
    return { result: await (spec.kind === 'replay' ? replayTrial(trial, spec) : taskTrial(trial, spec)) };
  } catch (error) {
    if (error instanceof Halted) return error.problem ? { problem: error.problem } : {};
    if (error instanceof LabInputError && step.kind === 'trial')
      return { result: { kind: 'skipped', why: error.message } };
    if (error instanceof SetupError || error instanceof WrongKeyError || error instanceof LabInputError) {
      return { problem: error.message };
    }
    throw error;
  }
}
