import type { Escalation, Refusal, Resolution } from '@capstan/core';
import { faultIn } from '@capstan/core/ticket/resolve';
import { signal } from '../signals.ts';
import type { Db, Store } from '../store.ts';
import { applyLocked, lockTicket } from './apply.ts';

type Settled = { kind: 'accepted'; ticketIds: number[] } | Refusal | { kind: 'missing' };

/** Applies one decision to every ticket behind an inbox item. Of two people deciding at once, one gets a conflict. */
export function resolveEscalation(store: Store, id: number, resolution: Resolution, actor: string): Promise<Settled> {
  return store.db.$transaction(async (tx): Promise<Settled> => {
    const [row] = await tx.$queryRaw<{ item: Escalation; resolvedBy: string | null; action: string | null }[]>`
      SELECT item, "resolvedBy", resolution->>'action' AS action FROM escalations WHERE id = ${id} FOR UPDATE`;
    if (!row) return { kind: 'missing' };
    if (row.resolvedBy)
      return {
        kind: 'refused',
        why: 'conflict',
        message: `${row.resolvedBy} has already decided this: ${row.action}.`,
      };
    const fault = faultIn(resolution, row.item);
    if (fault) return { kind: 'refused', why: 'invalid', message: fault };

    const parked = await tx.ticket.findMany({
      where: { escalationId: id },
      select: { id: true },
      orderBy: { id: 'asc' },
    });
    for (const { id: ticketId } of parked) {
      const ticket = await lockTicket(tx, ticketId);
      const applied = ticket && (await applyLocked(tx, ticket, { type: 'resolve', resolution }, { actor }));
      if (applied?.kind !== 'accepted')
        throw new Error(`Ticket ${ticketId} refused a decision that its inbox item allows`);
    }
    if (resolution.action === 'raise_budget') await raiseMonthlyBudget(tx, row.item, resolution.budgetUsd);
    return { kind: 'accepted', ticketIds: parked.map((ticket) => ticket.id) };
  });
}

async function raiseMonthlyBudget(tx: Db, { budget }: Escalation, monthlyBudgetUsd: number | undefined): Promise<void> {
  const data = { monthlyBudgetUsd };
  if (budget?.scope === 'installation') await tx.installation.updateMany({ data });
  if (budget?.scope === 'repository') await tx.repository.update({ where: { id: Number(budget.repositoryId) }, data });
  await signal(tx, ['budget']);
}
