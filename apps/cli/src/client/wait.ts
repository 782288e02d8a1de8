import type { Client } from '@capstan/api/client';
import { getTicket, type Ticket } from '@capstan/api/contract/tickets';
import type { Command } from 'commander';
import { print, progress } from '../output.ts';
import { follow } from './follow.ts';
import { spending, stage, ticketText } from './ticket-text.ts';

const EXIT_CODES: Partial<Record<Ticket['status'], number>> = {
  pr_open: 0,
  merged: 0,
  waiting: 3,
  draft: 3,
  cancelled: 4,
  closed: 4,
};

/** Reports a ticket's progress until it stops, then prints it and sets the exit code. */
export async function waitForTicket(api: Client, command: Command, id: string): Promise<void> {
  let shown = '';
  for await (const ticket of follow(api, { topic: 'ticket', id }, () => api(getTicket, { params: { id } }))) {
    const line = `Ticket ${ticket.id}: ${stage(ticket)}, ${spending(ticket)}`;
    if (line !== shown) progress((shown = line));
    const exitCode = EXIT_CODES[ticket.status];
    if (exitCode === undefined) continue;
    if (ticket.status === 'draft') progress(`It is a draft. Start it with \`capstan ticket queue ${id}\`.`);
    print(command, ticket, () => ticketText(ticket));
    process.exitCode = exitCode;
    return;
  }
}
