import { NO_USAGE, type Settlement } from '@capstan/core';
import { cacheSaving, costOf, priceSchema } from '@capstan/core/money/price';
import { usdText } from '@capstan/core/money/usd';
import type { Store } from '../store.ts';

/** Needs no lease. The first settlement stands, except that what is learnt later replaces an estimate. */
export async function settleCall(store: Store, callId: number, settlement: Settlement): Promise<void> {
  if (settlement.kind === 'estimated') {
    await store.db.$executeRaw`
      UPDATE calls SET status = 'estimated', "costUsd" = "holdUsd", "settledAt" = now()
      WHERE id = ${callId} AND status = 'held'`;
    return;
  }
  const usage = settlement.kind === 'measured' ? settlement.usage : NO_USAGE;
  const price = await priceOfCall(store, callId);
  await store.db.$executeRaw`
    UPDATE calls SET status = ${settlement.kind}, "settledAt" = now(),
      "costUsd" = ${usdText(costOf(price, usage))}::numeric, "cacheSavedUsd" = ${usdText(cacheSaving(price, usage))}::numeric,
      "inputTokens" = ${usage.input}, "cacheReadTokens" = ${usage.cacheRead}, "outputTokens" = ${usage.output},
      "cacheWrite5mTokens" = ${usage.cacheWrite5m}, "cacheWrite1hTokens" = ${usage.cacheWrite1h}
    WHERE id = ${callId} AND status IN ('held', 'estimated')`;
}

async function priceOfCall(store: Store, callId: number) {
  const [row] = await store.db.$queryRaw<{ price: unknown }[]>`
    SELECT price FROM prices JOIN calls ON calls."priceId" = prices.id WHERE calls.id = ${callId}`;
  return priceSchema.parse(row?.price);
}

/** A hold whose step has lost its lease may have been sent, so it is charged in full until usage says otherwise. */
export async function chargeAbandonedHolds(store: Store): Promise<void> {
  const abandoned = await store.db.$queryRaw<{ id: number }[]>`
    SELECT id FROM calls WHERE status = 'held' AND NOT EXISTS (
      SELECT FROM steps
      WHERE steps.id = calls."stepId" AND steps.lease = calls.lease AND steps.status = 'running' AND "leaseUntil" > now()
    )`;
  // One at a time, so that each statement takes its locks in the ledger's order.
  for (const { id } of abandoned) await settleCall(store, id, { kind: 'estimated' });
  await store.db.$executeRaw`DELETE FROM hold_waiters WHERE until < now() - interval '1 minute'`;
}
