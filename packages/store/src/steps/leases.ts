import type { Step as StepRow } from '../generated/client.ts';
import { storable } from '../json.ts';
import { signal } from '../signals.ts';
import type { Db, Store } from '../store.ts';

export const LEASE_SECONDS = 20;

/** The fence on every write that a worker makes for a step. */
export interface Lease {
  stepId: number;
  lease: number;
}

/** The step was cancelled, or the lease ran out and the step may be another worker's. */
export class LeaseLostError extends Error {
  constructor({ stepId }: Pick<Lease, 'stepId'>) {
    super(`The lease on step ${stepId} was lost`);
  }
}

export type ClaimedStep = Lease &
  Pick<StepRow, 'ticketId' | 'repositoryId' | 'experimentId' | 'kind' | 'spec' | 'lostLeases' | 'error'>;

/** Null when another worker has the step, or it is over. */
export async function claimStep(store: Store, stepId: number, worker: string): Promise<ClaimedStep | null> {
  const [claimed] = await store.db.$queryRaw<ClaimedStep[]>`
    UPDATE steps
    SET status = 'running', lease = lease + 1, worker = ${worker}, "startedAt" = coalesce("startedAt", now()),
        "leaseUntil" = now() + make_interval(secs => ${LEASE_SECONDS})
    WHERE id = ${stepId} AND status = 'queued'
    RETURNING id AS "stepId", lease, "ticketId", "repositoryId", "experimentId", kind, spec, "lostLeases", error`;
  if (claimed?.ticketId) await signal(store.db, ['ticket', claimed.ticketId]);
  return claimed ?? null;
}

/** False when the lease is already lost. An expired lease is never revived. */
export async function renewLease(store: Store, { stepId, lease }: Lease): Promise<boolean> {
  const renewed = await store.db.$executeRaw`
    UPDATE steps SET "leaseUntil" = now() + make_interval(secs => ${LEASE_SECONDS})
    WHERE id = ${stepId} AND lease = ${lease} AND status = 'running' AND "leaseUntil" > now()`;
  return renewed > 0;
}

/** Call it just before acting on the outside world, where no transaction can fence the write. */
export async function requireLease(store: Store, lease: Lease): Promise<void> {
  if (!(await renewLease(store, lease))) throw new LeaseLostError(lease);
}

/** Ends a step inside the transaction that records its result, so that a late duplicate rolls back. */
export async function endStep(tx: Db, held: Lease, failure?: { kind: string; detail?: string }): Promise<void> {
  const ended = await tx.$executeRaw`
    UPDATE steps
    SET status = ${failure ? 'failed' : 'done'}, "endedAt" = now(), "leaseUntil" = NULL,
        failure = ${failure?.kind ?? null}, error = ${failure?.detail ? storable(failure.detail) : null}
    WHERE id = ${held.stepId} AND lease = ${held.lease} AND status = 'running' AND "leaseUntil" > now()`;
  if (ended === 0) throw new LeaseLostError(held);
}

/** Hands a step back. With an error it counts as a lost lease, and waits a little longer each time. */
export async function releaseStep(store: Store, { stepId, lease }: Lease, error: string | null): Promise<void> {
  const lost = error === null ? 0 : 1;
  await store.db.$executeRaw`
    UPDATE steps
    SET status = 'queued', "leaseUntil" = NULL, error = coalesce(${error && storable(error)}, error),
        "lostLeases" = "lostLeases" + ${lost}, "runAt" = now() + make_interval(secs => ${lost} * 2 ^ "lostLeases")
    WHERE id = ${stepId} AND lease = ${lease} AND status = 'running'`;
}

export async function requeueExpiredSteps(store: Store): Promise<void> {
  await store.db.$executeRaw`
    UPDATE steps SET status = 'queued', "leaseUntil" = NULL, "lostLeases" = "lostLeases" + 1, "runAt" = now()
    WHERE id IN (SELECT id FROM steps WHERE status = 'running' AND "leaseUntil" <= now() FOR UPDATE SKIP LOCKED)`;
}
