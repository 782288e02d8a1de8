import { clip } from '../description/markdown.ts';
import { withoutProject } from '../source-key.ts';
import type { Sorted } from './tickets.ts';

interface KnownTicket {
  id: number;
  sourceKey: string;
  title: string;
}

/** Moves what the repository already has from the tickets to the skipped rows. */
export function withoutKnown({ tickets, skipped }: Sorted, known: KnownTicket[]): Sorted {
  const looseKey = ({ sourceKey, title }: Omit<KnownTicket, 'id'>) => `${withoutProject(sourceKey)}\n${title}`;
  const namesNoProject = ({ sourceKey }: Omit<KnownTicket, 'id'>) => sourceKey === withoutProject(sourceKey);
  const byKey = new Map(known.map((ticket) => [ticket.sourceKey, ticket]));
  const byLooseKey = new Map(known.map((ticket) => [looseKey(ticket), ticket]));

  const sorted: Sorted = { tickets: [], skipped: [...skipped] };
  for (const ticket of tickets) {
    const alike = byLooseKey.get(looseKey(ticket));
    const twin = byKey.get(ticket.sourceKey) ?? (alike && [alike, ticket].some(namesNoProject) ? alike : null);
    if (!twin) {
      sorted.tickets.push(ticket);
      continue;
    }
    const retitled =
      twin.title === ticket.title ? '' : `, which has the same id and is titled "${clip(twin.title, 80)}"`;
    sorted.skipped.push({ row: ticket.row, reason: `It is already imported as ticket ${twin.id}${retitled}` });
  }
  sorted.skipped.sort((a, b) => a.row - b.row);
  return sorted;
}
