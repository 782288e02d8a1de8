import { resultSchema, selfTestSchema } from '@capstan/lab/experiments/results';
import { specSchema } from '@capstan/lab/experiments/spec';
import type { Store } from '@capstan/store';
import * as lab from '@capstan/store/lab/experiments';
import * as queries from '@capstan/store/lab/queries';
import {
  getExperiment,
  getTrial,
  listExperiments,
  resumeExperiment,
  startExperiment,
  stopExperiment,
  type Experiment,
  type ExperimentSummary,
} from '../contract/experiments.ts';
import { ApiError, found } from '../errors.ts';
import { planExperiment } from '../experiment-request.ts';
import { route } from '../route.ts';

const summaryOf = (row: queries.ExperimentRow): ExperimentSummary => ({
  ...row,
  id: String(row.id),
  spec: specSchema.parse(row.spec),
  selfTest: selfTestSchema.nullable().parse(row.selfTest),
  createdAt: row.createdAt.toISOString(),
});

const requireExperiment = async (store: Store, id: number) =>
  summaryOf(found(await queries.readExperiment(store, id), `experiment ${id}`));

async function experimentOf(store: Store, id: number): Promise<Experiment> {
  const summary = await requireExperiment(store, id);
  const [{ reportOn }, rows, costs] = await Promise.all([
    import('@capstan/lab/reports/index'),
    queries.finishedTrials(store, id),
    queries.costsByStage(store, id),
  ]);
  const trials = rows.map(({ result, ...trial }) => ({ ...resultSchema.parse(result), ...trial }));
  return { ...summary, report: reportOn({ ...summary, trials, costs }) };
}

export const experimentRoutes = [
  route(listExperiments, ({ store, query }) => queries.listExperiments(store, query, summaryOf)),

  route(getExperiment, ({ store, params }) => experimentOf(store, params.id)),

  route(startExperiment, async ({ store, body, person, audit }) => {
    const { kind, budgetUsd } = body;
    const planned = await planExperiment(store, body);
    const id = await lab.createExperiment(store, { ...planned, budgetUsd, requester: person.name });
    audit(`${kind} experiment ${id}, with $${budgetUsd}`);
    return experimentOf(store, id);
  }),

  route(stopExperiment, async ({ store, params: { id }, person }) => {
    await lab.stopExperiment(store, id, `${person.name} stopped it.`);
    return experimentOf(store, id);
  }),

  route(resumeExperiment, async ({ store, params: { id }, body: { budgetUsd }, audit }) => {
    const { status, ...before } = await requireExperiment(store, id);
    if (status === 'finished') throw new ApiError(409, `Experiment ${id} has finished. Start another.`);
    if (budgetUsd !== undefined && budgetUsd < before.budgetUsd) {
      throw new ApiError(400, `The budget is the new total, so it cannot be below $${before.budgetUsd}.`);
    }
    await lab.resumeExperiment(store, id, budgetUsd);
    if (budgetUsd) audit(`with $${budgetUsd}`);
    return experimentOf(store, id);
  }),

  route(getTrial, async ({ store, params: { id, number } }) => {
    const { scripted } = await requireExperiment(store, id);
    const trial = found(await queries.readTrial(store, id, number), `trial ${number} in experiment ${id}`);
    return { ...trial, scripted, result: resultSchema.nullable().parse(trial.result) };
  }),
];
