import { setMaxListeners } from 'node:events';
import type { Hold, HoldRequest, Meter, Usage } from '@capstan/core';
import type { Prisma } from '../generated/client.ts';
import { meterFor } from '../ledger/meter.ts';
import type { Caller } from '../ledger/take-hold.ts';
import { registerRepository } from '../repositories.ts';
import type { Store } from '../store.ts';
import { createTickets, type NewTicket } from '../tickets/create.ts';

export const NEVER = new AbortController().signal;
setMaxListeners(0, NEVER);

/** Holds $0.345: 10,000 tokens at $2.50 a million, and 32,000 at $10. */
export const REQUEST: HoldRequest = { model: 'claude-sonnet-5-6', inputTokens: 10_000, cacheLifetime: '5m' };

export const usage = (tokens: Partial<Usage>): Usage => ({
  input: 0,
  cacheRead: 0,
  cacheWrite5m: 0,
  cacheWrite1h: 0,
  output: 0,
  ...tokens,
});

export const addRepository = async (store: Store, name = 'shop', demo = false) =>
  (await registerRepository(store, `/repositories/${name}`, { demo })).id;

export async function addTicket(store: Store, ticket: Partial<NewTicket> & { budget?: number } = {}): Promise<number> {
  const { budget = 10, repositoryId = await addRepository(store), ...rest } = ticket;
  const [id] = await createTickets(
    store,
    [{ title: 'A ticket', repositoryId, settings: { budget }, ...rest }],
    'tester',
  );
  return id!;
}

/** A meter for a new step whose lease lasts an hour. */
export async function openMeter(store: Store, owner: number | Caller['owner'], turn: Partial<Caller> = {}) {
  const owned = typeof owner === 'number' ? { ticketId: owner } : owner;
  const { id: stepId } = await store.db.step.create({
    data: {
      ...owned,
      kind: 'code',
      spec: {},
      status: 'running',
      lease: 1,
      leaseUntil: new Date(Date.now() + 3_600_000),
    },
  });
  const caller = { stepId, lease: 1, owner: owned, role: 'coder', phase: 'code', round: 1, lens: null, ...turn };
  return { stepId, ...meterFor(store, caller) };
}

export async function held(meter: Meter, request = REQUEST): Promise<Hold> {
  const result = await meter.hold(request, NEVER);
  if (result.kind !== 'held') throw new Error(`Expected a hold, not ${JSON.stringify(result)}`);
  return result.hold;
}

/** Makes one measured call that costs `usd` on a model at $10 for a million output tokens. Returns its id. */
export async function spend(meter: Meter, usd: number): Promise<number> {
  const hold = await held(meter);
  await meter.settle(hold, { kind: 'measured', usage: usage({ output: Math.round(usd * 100_000) }) });
  return Number(hold.callId);
}

export const backdate = (store: Store, callId: number, at: string) =>
  store.db.call.update({ where: { id: callId }, data: { at: new Date(at) } });

export const changeTicket = (store: Store, id: number, data: Prisma.TicketUpdateInput) =>
  store.db.ticket.update({ where: { id }, data });

export async function balanceOf(store: Store, id: number) {
  const { spentUsd, heldUsd } = await store.db.ticket.findUniqueOrThrow({ where: { id } });
  return { spentUsd: spentUsd.toNumber(), heldUsd: heldUsd.toNumber() };
}

export const addExperimentBudget = (store: Store, experimentId: number, budgetUsd: number, demo = false) =>
  store.db.experimentBudget.create({ data: { experimentId, budgetUsd, demo } });
