import type { Command, SettingsLayer, TicketState } from '@capstan/core';
import { fromJson, storable } from '../json.ts';
import { endStep, type Lease } from '../steps/leases.ts';
import type { Store } from '../store.ts';
import { applyLocked, lockTicket } from './apply.ts';

export type StepCommand = Extract<Command, { type: 'finish_step' | 'fail_step' }>;
export type WorkTicket = Awaited<ReturnType<typeof loadTicket>>;

/** A ticket as a worker needs it. */
export async function loadTicket(store: Store, id: number) {
  const row = await store.db.ticket.findUniqueOrThrow({ where: { id }, include: { repository: true } });
  return {
    ...row,
    state: fromJson<TicketState>(row.state),
    settings: fromJson<SettingsLayer>(row.settings),
    branch: row.branch ?? branchName(row),
  };
}

/** The suffix keeps two installations that work on one repository off each other's branches. */
function branchName({ id, title, createdAt }: { id: number; title: string; createdAt: Date }): string {
  const words =
    title
      .toLowerCase()
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[a-z0-9]+/g) ?? [];
  const slug = words.slice(0, 6).map((word) => word.slice(0, 20));
  return `capstan/${[id, ...slug, createdAt.getTime().toString(36).slice(-4)].join('-')}`;
}

export async function recordBranch(store: Store, id: number, branch: string, description: string): Promise<void> {
  await store.db.ticket.update({
    where: { id },
    data: { branch, description: storable(description) },
    select: { id: true },
  });
}

/** Records a step's result once, under its lease. Returns the steps that can start next. */
export function finishStep(store: Store, ticketId: number, lease: Lease, command: StepCommand): Promise<number[]> {
  return store.db.$transaction(async (tx) => {
    const ticket = await lockTicket(tx, ticketId);
    await endStep(tx, lease, command.type === 'fail_step' ? command.failure : undefined);
    const applied = ticket && (await applyLocked(tx, ticket, command, { actor: 'capstan', stepId: lease.stepId }));
    if (applied?.kind !== 'accepted')
      throw new Error(`Ticket ${ticketId} was not expecting the result of step ${lease.stepId}`);
    return applied.stepIds;
  });
}
