import { storable } from '../json.ts';
import { signal } from '../signals.ts';
import { LEASE_SECONDS } from '../steps/leases.ts';
import type { Store } from '../store.ts';

export const POLL_SECONDS = 30;

/** While a pull request is being reworked, each second before its merge is noticed may cost money. */
export const GLANCE_SECONDS = 2;

/** One worker's turn to poll a repository. */
export interface Watch {
  repositoryId: number;
  lease: number;
  /** Otherwise it is only a glance at the pull requests that are being reworked. */
  full: boolean;
}

/** Also starts watching the repository. The short wait makes one poll of a burst of news. */
export async function pollSoon({ db }: Store, repositoryId: number): Promise<void> {
  await db.$executeRaw`
    INSERT INTO watches ("repositoryId") VALUES (${repositoryId})
    ON CONFLICT ("repositoryId") DO UPDATE SET "dueAt" = least(watches."dueAt", now() + interval '500 ms')`;
}

export const claimWatches = ({ db }: Store, most: number): Promise<Watch[]> => db.$queryRaw`
  WITH due AS (
    SELECT "repositoryId", "dueAt" <= now() AS "full" FROM watches
    WHERE "quietUntil" <= now() AND coalesce("leaseUntil" <= now(), true)
      AND ("dueAt" <= now() OR (
        "polledAt" <= now() - make_interval(secs => ${GLANCE_SECONDS})
        AND "repositoryId" IN (SELECT "repositoryId" FROM tickets WHERE status = 'running' AND branch IS NOT NULL)))
    ORDER BY "dueAt" LIMIT ${most} FOR UPDATE SKIP LOCKED)
  UPDATE watches
  SET lease = lease + 1, "leaseUntil" = now() + make_interval(secs => ${LEASE_SECONDS}),
      "dueAt" = CASE WHEN "full" THEN now() + make_interval(secs => ${POLL_SECONDS}) ELSE "dueAt" END
  FROM due WHERE watches."repositoryId" = due."repositoryId"
  RETURNING watches."repositoryId", lease, "full"`;

export class WatchLostError extends Error {}

/** Renews the lease. Call it just before writing to the forge: an expired lease is never revived. */
export async function requireWatch({ db }: Store, { repositoryId, lease }: Watch): Promise<void> {
  const renewed = await db.$executeRaw`
    UPDATE watches SET "leaseUntil" = now() + make_interval(secs => ${LEASE_SECONDS})
    WHERE "repositoryId" = ${repositoryId} AND lease = ${lease} AND "leaseUntil" > now()`;
  if (renewed === 0) throw new WatchLostError(`The lease on polling repository ${repositoryId} was lost`);
}

interface PollOutcome {
  nextInSeconds: number;
  problem: string | null;
  /** The end of a rate limit. */
  quietUntil: Date | null;
}

export async function endWatch({ db }: Store, watch: Watch, outcome: PollOutcome): Promise<void> {
  const { repositoryId, lease, full } = watch;
  const problem = outcome.problem && storable(outcome.problem);
  const [ended] = await db.$queryRaw<{ changed: boolean }[]>`
    UPDATE watches
    SET "leaseUntil" = NULL, "polledAt" = now(),
        "dueAt" = least(watches."dueAt", now() + make_interval(secs => ${outcome.nextInSeconds})),
        "quietUntil" = coalesce(${outcome.quietUntil}, watches."quietUntil"),
        problem = CASE WHEN ${full} THEN ${problem} ELSE coalesce(${problem}, watches.problem) END
    FROM watches before
    WHERE watches."repositoryId" = ${repositoryId} AND watches.lease = ${lease} AND before."repositoryId" = ${repositoryId}
    RETURNING watches.problem IS DISTINCT FROM before.problem AS changed`;
  if (ended?.changed) await signal(db, ['repository', repositoryId]);
}

export const readWatch = ({ db }: Store, repositoryId: number) =>
  db.watch.findUnique({ where: { repositoryId }, select: { polledAt: true, problem: true } });
