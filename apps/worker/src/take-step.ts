import { setMaxListeners } from 'node:events';
import { claimStep, LEASE_SECONDS, LeaseLostError, releaseStep, renewLease, type ClaimedStep } from '@capstan/store';
import { faultPoint } from './fault-points.ts';
import type { Host } from './host.ts';
import { runExperimentStep } from './lab/experiment-step.ts';
import { checkRepositoryStep } from './steps/repository-check.ts';
import { runTicketStep } from './ticket-step.ts';

const RENEW_MS = (LEASE_SECONDS * 1000) / 5;

/** Claims a step and carries it out under a lease. Whatever goes wrong, the step is handed back or expires. */
export async function takeStep(host: Host, stepId: number, interrupted: AbortSignal): Promise<void> {
  const claimed = await claimStep(host.store, stepId, host.id);
  if (!claimed) return;
  faultPoint('step_claimed');
  const log = host.log.child({ stepId, ticketId: claimed.ticketId, kind: claimed.kind });
  const lease = keepLease(host, claimed, interrupted);
  try {
    await carryOut(host, claimed, lease.signal);
    log.info('step done');
  } catch (err) {
    const stopped = lease.signal.aborted || err instanceof LeaseLostError;
    if (stopped) log.info('step stopped');
    else log.error({ err }, 'step crashed');
    await releaseStep(host.store, claimed, stopped ? null : String(err));
  } finally {
    lease.stop();
  }
}

function carryOut(host: Host, claimed: ClaimedStep, signal: AbortSignal): Promise<void> {
  const { ticketId, repositoryId, experimentId } = claimed;
  if (ticketId) return runTicketStep(host, ticketId, claimed, signal);
  if (repositoryId) return checkRepositoryStep(host, repositoryId, claimed, signal);
  if (experimentId) return runExperimentStep(host, experimentId, claimed, signal);
  throw new Error(`Step ${claimed.stepId} belongs to nothing that this worker knows`);
}

/** The signal aborts as soon as the step is cancelled, its lease is lost or the worker is interrupted. */
function keepLease({ store, log }: Host, claimed: ClaimedStep, interrupted: AbortSignal) {
  const controller = new AbortController();
  // A step runs many programs at once, and the signal ends with it.
  setMaxListeners(0, controller.signal);
  const lose = () => controller.abort(new LeaseLostError(claimed));
  const renew = () =>
    void renewLease(store, claimed).then(
      (alive) => alive || lose(),
      // The database may be restarting. The lease outlasts a few missed renewals.
      (err: unknown) => log.warn({ err, stepId: claimed.stepId }, 'lease not renewed'),
    );
  const onSignal = (id: number) => id === claimed.stepId && renew();

  const timer = setInterval(renew, RENEW_MS);
  store.signals.on('step', onSignal);
  interrupted.addEventListener('abort', lose);
  if (interrupted.aborted) lose();
  return {
    signal: controller.signal,
    stop() {
      clearInterval(timer);
      store.signals.off('step', onSignal);
      interrupted.removeEventListener('abort', lose);
    },
  };
}
