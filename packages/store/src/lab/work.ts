import { storable, toJson } from '../json.ts';
import { signal } from '../signals.ts';
import { endStep, type Lease } from '../steps/leases.ts';
import type { Db, Store } from '../store.ts';
import { addSteps, stopExperiment, type ExperimentStep } from './experiments.ts';

/** Few, so that an experiment leaves workers, test slots and a provider's rate limit to the tickets. */
const TRIALS_AT_ONCE = 4;

interface NewTrial {
  name: string;
  input: object;
}

/** What came of a step. With a `problem`, the experiment stops. */
export interface ExperimentProgress {
  selfTest?: object;
  trials?: NewTrial[];
  result?: object;
  problem?: string;
}

export interface TrialKey {
  experimentId: number;
  trialNumber: number;
}

export const loadExperiment = (store: Store, id: number) =>
  store.db.experiment.findUniqueOrThrow({ where: { id }, include: { _count: { select: { trials: true } } } });

export const isExperimentRunning = async (store: Store, id: number): Promise<boolean> =>
  (await store.db.experiment.count({ where: { id, status: 'running' } })) > 0;

export async function loadTrialInput(store: Store, { experimentId, trialNumber: number }: TrialKey): Promise<unknown> {
  const { input } = await store.db.trial.findUniqueOrThrow({
    where: { experimentId_number: { experimentId, number } },
  });
  return JSON.parse(input);
}

type ReplyKey = TrialKey & { stage: string; round: number };

export const findReply = async (store: Store, key: ReplyKey): Promise<string | null> =>
  (await store.db.reply.findFirst({ where: key, select: { text: true } }))?.text ?? null;

/** Needs no lease: a reply is paid for even if its worker has lost the step. */
export async function saveReply(store: Store, key: ReplyKey, question: string, text: string): Promise<void> {
  const data = [{ ...key, question: storable(question), text: storable(text) }];
  await store.db.reply.createMany({ data, skipDuplicates: true });
}

/** Records a step's outcome once, under its lease. Returns the steps that can start next. */
export function finishExperimentStep(
  store: Store,
  id: number,
  { lease, step }: { lease: Lease; step: ExperimentStep },
  { selfTest, trials, result, problem }: ExperimentProgress,
): Promise<number[]> {
  return store.db.$transaction(async (tx) => {
    await tx.$executeRaw`SELECT FROM experiments WHERE id = ${id} FOR NO KEY UPDATE`;
    await endStep(tx, lease, problem ? { kind: 'stopped', detail: problem } : undefined);
    if (selfTest) await tx.experiment.updateMany({ where: { id }, data: { selfTest: toJson(selfTest) } });
    if (trials) await addTrials(tx, id, trials);
    if (step.kind === 'trial') {
      const data = result ? { status: 'done', result: toJson(result) } : { status: 'pending' };
      await tx.trial.updateMany({ where: { experimentId: id, number: step.number }, data });
    }
    if (problem) await stopExperiment({ db: tx }, id, storable(problem));
    await signal(tx, ['experiment', id]);
    return advance(tx, id);
  });
}

async function addTrials(tx: Db, experimentId: number, trials: NewTrial[]): Promise<void> {
  // After a quick stop and resume, another start may have got here first.
  if ((await tx.trial.count({ where: { experimentId } })) > 0) return;
  const data = trials.map(({ name, input }, index) => ({
    experimentId,
    number: index + 1,
    name: storable(name),
    input: JSON.stringify(input),
  }));
  await tx.trial.createMany({ data });
  await tx.experiment.updateMany({ where: { id: experimentId }, data: { dataset: null, samples: null } });
}

async function advance(tx: Db, experimentId: number): Promise<number[]> {
  const groups = await tx.trial.groupBy({ by: ['status'], where: { experimentId }, _count: true });
  if (groups.length === 1 && groups[0]?.status === 'done') {
    await tx.experiment.updateMany({ where: { id: experimentId }, data: { status: 'finished', problem: null } });
    return [];
  }
  const running = groups.find(({ status }) => status === 'running')?._count ?? 0;
  const started = await tx.$queryRaw<{ number: number }[]>`
    UPDATE trials SET status = 'running'
    WHERE "experimentId" = ${experimentId}
      AND EXISTS (SELECT FROM experiments WHERE id = ${experimentId} AND status = 'running')
      AND number IN (
        SELECT number FROM trials WHERE "experimentId" = ${experimentId} AND status = 'pending'
        ORDER BY number LIMIT ${TRIALS_AT_ONCE - running})
    RETURNING number`;
  return addSteps(
    tx,
    experimentId,
    started.map(({ number }) => ({ kind: 'trial', number })),
  );
}
