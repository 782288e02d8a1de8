import { toJson } from '../json.ts';
import { signal } from '../signals.ts';
import type { Db, Store } from '../store.ts';

export type ExperimentStep = { kind: 'experiment_start' } | { kind: 'trial'; number: number };

interface NewExperiment {
  spec: object;
  requester: string;
  scripted: boolean;
  budgetUsd: number;
  dataset?: Uint8Array | undefined;
  samples?: Uint8Array | undefined;
}

export function createExperiment(store: Store, given: NewExperiment): Promise<number> {
  const { spec, requester, scripted, budgetUsd, dataset, samples } = given;
  const files = { dataset: dataset && new Uint8Array(dataset), samples: samples && new Uint8Array(samples) };
  return store.db.$transaction(async (tx) => {
    const data = { spec: toJson(spec), requester, scripted, ...files };
    const { id } = await tx.experiment.create({ data, select: { id: true } });
    await tx.experimentBudget.create({ data: { experimentId: id, budgetUsd, demo: scripted } });
    await start(tx, id);
    return id;
  });
}

/** Calls under way are left to finish, since their replies are paid for and a resumed run will use them. */
export async function stopExperiment({ db }: { db: Db }, id: number, problem: string): Promise<void> {
  await db.experiment.updateMany({ where: { id, status: 'running' }, data: { status: 'stopped', problem } });
  await signal(db, ['experiment', id]);
}

/** `budgetUsd` is a new total. */
export async function resumeExperiment(store: Store, id: number, budgetUsd?: number): Promise<void> {
  await store.db.experimentBudget.update({ where: { experimentId: id }, data: { budgetUsd } });
  await store.db.$transaction(async (tx) => {
    const data = { status: 'running', problem: null };
    const { count } = await tx.experiment.updateMany({ where: { id, status: 'stopped' }, data });
    await (count > 0 ? start(tx, id) : signal(tx, ['experiment', id]));
  });
}

async function start(tx: Db, experimentId: number): Promise<void> {
  await addSteps(tx, experimentId, [{ kind: 'experiment_start' }]);
  await signal(tx, ['work'], ['experiment', experimentId]);
}

export async function addSteps(tx: Db, experimentId: number, steps: ExperimentStep[]): Promise<number[]> {
  const data = steps.map((step) => ({ experimentId, kind: step.kind, spec: step }));
  return (await tx.step.createManyAndReturn({ data, select: { id: true } })).map(({ id }) => id);
}
