import { createHash } from 'node:crypto';
import type { SpentBudget } from '@capstan/core';
import type { WorstCase } from '@capstan/core/money/hold';
import type { Price } from '@capstan/core/money/price';
import { parseUsd, usdText, type Picodollars } from '@capstan/core/money/usd';
import { z } from 'zod';
import type { Lease } from '../steps/leases.ts';
import type { Store } from '../store.ts';

/** Who is calling, and what the cost counts towards. */
export interface Caller extends Lease {
  owner: { ticketId: number } | { experimentId: number };
  role: string;
  phase: string;
  round: number;
  lens: string | null;
}

interface Claim extends WorstCase {
  model: string;
  price: Price;
  /** The room that `maxTokens` was lowered to fit, if it was lowered. */
  fittedTo: Picodollars | null;
  /** Its place in the queue, once it has had to wait. */
  waiter: number | null;
}

const limitUsd = z.number();
const month = z.string();
const budgetSchema: z.ZodType<SpentBudget> = z.union([
  z.object({ scope: z.enum(['ticket', 'experiment']), limitUsd }),
  z.object({ scope: z.literal('repository'), limitUsd, month, repositoryId: z.coerce.string() }),
  z.object({ scope: z.literal('installation'), limitUsd, month }),
]);

const outcomeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('held'), callId: z.string() }),
  /** Only other holds, or earlier waiters, are in the way. */
  z.object({ kind: z.literal('queued'), waiter: z.number() }),
  /** The claim is not sized for `room`: what the tightest budget has left beside what is spent. */
  z.object({ kind: z.literal('refit'), room: z.string().transform(parseUsd), budget: budgetSchema }),
  z.object({ kind: z.enum(['paused', 'lease_lost']) }),
]);

/** One attempt, against every budget at once. The `take_hold` function in the migrations does the locking. */
export async function takeHold(store: Store, { owner, ...caller }: Caller, claim: Claim) {
  const { model, maxTokens, amount, fittedTo, waiter } = claim;
  const price = JSON.stringify(claim.price);
  const priceId = createHash('sha256').update(price).digest('base64url').slice(0, 16);
  const draft = JSON.stringify({ ...caller, ...owner, model, priceId, maxTokens, holdUsd: usdText(amount) });
  const [row] = await store.db.$queryRaw<{ outcome: unknown }[]>`
    SELECT take_hold(
      jsonb_populate_record(NULL::calls, ${draft}::jsonb), ${price}::jsonb,
      ${fittedTo === null ? null : usdText(fittedTo)}::numeric, ${waiter}::int
    ) AS outcome`;
  return outcomeSchema.parse(row?.outcome);
}
