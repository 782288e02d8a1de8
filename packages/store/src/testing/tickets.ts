import { admitTickets, claimStep, createTickets, finishStep, loadTicket, registerRepository } from '../index.ts';
import { commandFor } from '@capstan/core/simulation/world';

export async function addTickets(store, count = 1, fields = {}) {
  const { id } = await registerRepository(store, '/repositories/shop');
  const tickets = Array.from({ length: count }, (_, i) => ({ repositoryId: id, title: `Ticket ${i + 1}`, ...fields }));
  return createTickets(store, tickets, 'lead@example.com');
}

/** Plays every runnable step with made-up results, through the real transactions, until all tickets wait or end. */
export async function playSteps(store, behaviour = {}) {
  for (;;) {
    await admitTickets(store);
    const step = await store.db.step.findFirst({
      where: { status: 'queued', ticketId: { not: null } },
      orderBy: { id: 'asc' },
    });
    if (!step) return;
    const claimed = await claimStep(store, step.id, 'test');
    const { state, settings } = await loadTicket(store, step.ticketId);
    await finishStep(store, step.ticketId, claimed, commandFor(claimed.spec, state, behaviour, settings));
  }
}
