import type { StepFailure } from '@capstan/core';
import type { Question } from '@capstan/lab/experiments/apparatus';
import type { ClaimedStep } from '@capstan/store';
import { findReply, isExperimentRunning, saveReply, type loadExperiment, type TrialKey } from '@capstan/store/lab/work';
import type { Host } from '../host.ts';
import { persist } from '../persist.ts';

export interface LabContext extends Host {
  lease: ClaimedStep;
  experiment: Awaited<ReturnType<typeof loadExperiment>>;
  signal: AbortSignal;
}

export interface TrialContext extends LabContext {
  trial: TrialKey;
}

/** Leaves a trial from any depth, to be taken up again on a resume. With no problem, it was stopped from outside. */
export class Halted extends Error {
  readonly problem: string | null;

  constructor(failure?: StepFailure) {
    super('The experiment has stopped');
    this.problem = failure ? problemOf(failure) : null;
  }
}

function problemOf(failure: StepFailure): string {
  if (failure.kind !== 'budget') return failure.detail;
  const { scope, limitUsd } = failure.budget;
  return scope === 'experiment'
    ? `Its budget of $${limitUsd} has no room for another call. Resume it with a larger one.`
    : `The monthly budget of $${limitUsd} has no room for another call. Raise it or wait for next month, then resume.`;
}

/** Pays for a reply only if this trial has never had it. */
export async function paidOnce(context: TrialContext, question: Question, pay: () => Promise<string>): Promise<string> {
  const { store, trial } = context;
  const key = { ...trial, stage: question.stage, round: question.round };
  const kept = await findReply(store, key);
  if (kept !== null) return kept;
  if (!(await isExperimentRunning(store, trial.experimentId))) throw new Halted();
  const text = await pay();
  await persist(() => saveReply(store, key, question.text, text));
  return text;
}
