import type { FinishedStep, Step, StepKind } from '@capstan/core';
import { finishStep, loadTicket, WrongKeyError, type ClaimedStep, type StepCommand } from '@capstan/store';
import { SetupError } from '@capstan/workspace';
import { openSite } from './site.ts';
import { faultPoint } from './fault-points.ts';
import type { Host } from './host.ts';
import { persist } from './persist.ts';
import { checker } from './steps/checker.ts';
import { code } from './steps/code.ts';
import type { StepContext, StepHandler } from './steps/context.ts';
import { design, plan } from './steps/design.ts';
import { gates, verify } from './steps/gates.ts';
import { prepare } from './steps/prepare.ts';
import { publish } from './steps/publish.ts';
import { review } from './steps/review.ts';
import { update } from './steps/update.ts';

const HANDLERS: { [K in StepKind]: StepHandler<K> } = {
  prepare,
  plan,
  design,
  review,
  code,
  checker,
  gates,
  verify,
  publish,
  update,
};

/** Does one step of a ticket and sends its outcome as the next command. */
export async function runTicketStep(
  host: Host,
  ticketId: number,
  claimed: ClaimedStep,
  signal: AbortSignal,
): Promise<void> {
  const command = await outcomeOf(host, ticketId, claimed, signal);
  signal.throwIfAborted();
  const next = await persist(() => finishStep(host.store, ticketId, claimed, command));
  faultPoint('result_stored');
  await host.queue.wake(next);
}

async function outcomeOf(
  host: Host,
  ticketId: number,
  claimed: ClaimedStep,
  signal: AbortSignal,
): Promise<StepCommand> {
  const step = claimed.spec as Step;
  const ticket = await loadTicket(host.store, ticketId);
  const { state } = ticket;
  if (claimed.lostLeases >= state.settings.caps.expiredLeases) {
    const detail = claimed.error ?? 'Each worker that took the step died or froze. Its log may say why.';
    return { type: 'fail_step', step, failure: { kind: 'crashed', detail } };
  }
  try {
    const site = await openSite(host, ticket.repository, signal);
    const context: StepContext = { ...host, ...site, lease: claimed, ticket, state };
    const outcome = await site.mirror.guard(() => (HANDLERS[step.kind] as StepHandler<StepKind>)(context, step));
    if ('failure' in outcome) return { type: 'fail_step', step, ...outcome };
    return { type: 'finish_step', step: { ...step, result: outcome } as FinishedStep };
  } catch (error) {
    if (!(error instanceof SetupError || error instanceof WrongKeyError)) throw error;
    return { type: 'fail_step', step, failure: { kind: 'setup', detail: error.message } };
  }
}
