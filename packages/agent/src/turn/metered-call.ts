import { setTimeout as sleep } from 'node:timers/promises';
import type { Caps, Hold, HoldRequest, Meter, Settlement, TurnFailure } from '@capstan/core';
import { explain } from '../providers/faults.ts';
import type { Attempt, Fault, ModelRequest, Provider, Reply } from '../providers/provider.ts';

/** Each reply that breaks off is charged its whole hold, so these cannot be retried for as long as free errors. */
const MOST_BROKEN_REPLIES = 4;
const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 60_000;

export interface Caller {
  provider: Provider;
  meter: Meter;
  caps: Pick<Caps, 'providerMinutes'>;
  signal: AbortSignal;
  notice(text: string): void | Promise<void>;
}

type CallOutcome =
  | { kind: 'replied'; reply: Reply; hold: Hold; waitedForHoldsMs: number }
  | { kind: 'failed'; failure: TurnFailure };

/** Gets one reply. Every attempt has a hold of its own, which is settled however the attempt ends. */
export async function meteredCall(
  caller: Caller,
  request: ModelRequest,
  size: Omit<HoldRequest, 'model'>,
): Promise<CallOutcome> {
  const { provider, meter, caps, signal } = caller;
  const { model } = request;
  const faults: Fault[] = [];
  let waitedForHoldsMs = 0;
  let giveUpAt: number | undefined;

  for (;;) {
    signal.throwIfAborted();
    const askedAt = Date.now();
    const held = await meter.hold({ model, ...size }, signal);
    waitedForHoldsMs += Date.now() - askedAt;
    if (held.kind === 'spent') return failed({ kind: 'budget', budget: held.budget });
    if (held.kind === 'unpriced') {
      return failed({
        kind: 'setup',
        detail: `The model ${model} has no price. Run \`capstan price set ${model} --input USD --output USD\`, then retry.`,
      });
    }

    const { hold } = held;
    const attempt = signal.aborted ? NEVER_SENT : await provider.send(request, hold.maxTokens, signal);
    await meter.settle(hold, settlementOf(attempt));
    signal.throwIfAborted();
    if ('reply' in attempt) return { kind: 'replied', reply: attempt.reply, hold, waitedForHoldsMs };

    const { fault } = attempt;
    faults.push(fault);
    giveUpAt ??= Date.now() - waitedForHoldsMs + caps.providerMinutes * 60_000;
    const delayMs = Math.max(fault.retryAfterMs ?? 0, backoffMs(faults.length));
    const outOfTime = Date.now() - waitedForHoldsMs + delayMs > giveUpAt;
    const tooCostly = faults.filter(({ billable }) => billable).length >= MOST_BROKEN_REPLIES;
    if (fault.kind !== 'passing' || outOfTime || tooCostly) return failed(failureOf(fault, provider, model));

    await caller.notice(`Trying again in ${Math.ceil(delayMs / 1000)} s after a provider error: ${fault.message}`);
    await sleep(delayMs, undefined, { signal });
  }
}

const NEVER_SENT: Attempt = { fault: { kind: 'passing', message: 'Stopped before it was sent.', billable: false } };

const failed = (failure: TurnFailure): CallOutcome => ({ kind: 'failed', failure });

function settlementOf(attempt: Attempt): Settlement {
  if ('fault' in attempt) return { kind: attempt.fault.billable ? 'estimated' : 'free' };
  const { usage } = attempt.reply;
  return usage ? { kind: 'measured', usage } : { kind: 'estimated' };
}

/** Jittered, so that turns that failed together do not come back together. */
const backoffMs = (failures: number) =>
  Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (failures - 1)) * (0.5 + Math.random() / 2);

function failureOf(fault: Fault, { name }: Provider, model: string): TurnFailure {
  const detail = explain(fault, name, model);
  if (fault.kind === 'too_long') return { kind: 'turn_limit', detail };
  const shared = {
    key: `${name}/key`,
    quota: `${name}/quota`,
    model: `${name}/model/${model}`,
    passing: fault.billable ? null : `${name}/unavailable`,
    rejected: null,
  }[fault.kind];
  return { kind: 'provider', detail, shared };
}
