import { MAX_OUTPUT_TOKENS, type HoldRequest, type HoldResult, type Meter, type SpentBudget } from '@capstan/core';
import { worstCase, worstCaseWithin } from '@capstan/core/money/hold';
import type { Picodollars } from '@capstan/core/money/usd';
import { signal } from '../signals.ts';
import { LeaseLostError } from '../steps/leases.ts';
import type { Store } from '../store.ts';
import { priceOf } from './prices.ts';
import { settleCall } from './settle.ts';
import { takeHold, type Caller } from './take-hold.ts';

/** A waiter asks again this often even with no signal, which keeps its place and notices a lost lease. */
const ASK_AGAIN_MS = 1000;

export function meterFor(store: Store, caller: Caller): Meter {
  return {
    hold: (request, abort) => hold(store, caller, request, abort),
    settle: ({ callId }, settlement) => settleCall(store, Number(callId), settlement),
  };
}

async function hold(store: Store, caller: Caller, request: HoldRequest, abort: AbortSignal): Promise<HoldResult> {
  const { model } = request;
  const changes = watchBudgets(store, abort);
  let tightest: { room: Picodollars; budget: SpentBudget } | null = null;
  let waiter: number | null = null;
  try {
    for (;;) {
      abort.throwIfAborted();
      const price = await priceOf(store, model);
      if (!price) return { kind: 'unpriced', model };
      const fitted = tightest && worstCaseWithin(price, request, tightest.room);
      if (tightest && !fitted) return { kind: 'spent', budget: tightest.budget };
      const size = fitted ?? worstCase(price, request);
      const limit = size.maxTokens < MAX_OUTPUT_TOKENS ? tightest : null;

      const outcome = await takeHold(store, caller, { ...size, model, price, fittedTo: limit?.room ?? null, waiter });
      if (outcome.kind === 'lease_lost') throw new LeaseLostError(caller);
      if (outcome.kind === 'held') {
        waiter = null;
        const limitedBy = limit?.budget ?? null;
        return { kind: 'held', hold: { callId: outcome.callId, maxTokens: size.maxTokens, limitedBy } };
      }
      if (outcome.kind === 'queued') waiter = outcome.waiter;
      if (outcome.kind === 'refit') tightest = outcome;
      else await changes.next();
    }
  } finally {
    changes.stop();
    if (waiter !== null) await leaveQueue(store, waiter);
  }
}

async function leaveQueue(store: Store, id: number): Promise<void> {
  await store.db.$executeRaw`DELETE FROM hold_waiters WHERE id = ${id}`;
  await signal(store.db, ['budget']);
}

/** `next` returns at once if a budget has changed since it last returned, so no change is missed between attempts. */
function watchBudgets(store: Store, abort: AbortSignal) {
  let changed = false;
  let wake = () => {};
  const onChange = () => {
    changed = true;
    wake();
  };
  store.signals.on('budget', onChange);
  abort.addEventListener('abort', onChange);
  return {
    async next(): Promise<void> {
      const timer = setTimeout(onChange, ASK_AGAIN_MS);
      if (!changed) await new Promise<void>((resolve) => (wake = resolve));
      clearTimeout(timer);
      changed = false;
    },
    stop(): void {
      store.signals.off('budget', onChange);
      abort.removeEventListener('abort', onChange);
    },
  };
}
