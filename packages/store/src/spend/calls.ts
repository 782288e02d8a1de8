import { priceSchema, ratesFor } from '@capstan/core/money/price';
import { z } from 'zod';
import { pageById, pageOf, type PageRequest } from '../queries/page.ts';
import type { Store } from '../store.ts';

const statusSchema = z.enum(['held', 'measured', 'estimated', 'free']);

/** A ticket's calls, oldest first, each with the rates that it paid. Null when there is no such ticket. */
export async function callsOfTicket(store: Store, ticketId: number, request: PageRequest) {
  const { where, ...order } = pageById(request, 'asc');
  const [ticket, calls] = await Promise.all([
    store.db.ticket.findUnique({ where: { id: ticketId }, select: { spentUsd: true, heldUsd: true } }),
    store.db.call.findMany({ where: { ...where, ticketId }, ...order, include: { price: true } }),
  ]);
  if (!ticket) return null;

  const page = pageOf(calls, request.limit, (call) => {
    const price = priceSchema.parse(call.price.price);
    const usage = {
      input: call.inputTokens,
      cacheRead: call.cacheReadTokens,
      cacheWrite5m: call.cacheWrite5mTokens,
      cacheWrite1h: call.cacheWrite1hTokens,
      output: call.outputTokens,
    };
    return {
      id: String(call.id),
      stepId: String(call.stepId),
      at: call.at.toISOString(),
      role: call.role,
      phase: call.phase,
      round: call.round,
      lens: call.lens,
      model: call.model,
      status: statusSchema.parse(call.status),
      costUsd: call.costUsd.toNumber(),
      holdUsd: call.holdUsd.toNumber(),
      maxTokens: call.maxTokens,
      usage,
      price: { source: price.source, date: price.date, rates: ratesFor(price, usage) },
    };
  });
  return { totalUsd: ticket.spentUsd.toNumber(), heldUsd: ticket.heldUsd.toNumber(), ...page };
}
