import { clip } from '../text.ts';
import { withoutProject } from '../source-key.ts';
import { fold } from './columns.ts';
import type { ImportedTicket, Sorted } from './tickets.ts';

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
  for (const ticket of inOwnSeries(tickets, byKey)) {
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

/**
 * Every team's spreadsheet numbers its rows from 1. A file that shares several ids with an earlier one, and the title
 * of none of them, is another spreadsheet, whose rows get keys of their own.
 */
function inOwnSeries(tickets: ImportedTicket[], known: Map<string, KnownTicket>): ImportedTicket[] {
  if (!tickets[0]?.sourceKey.startsWith('spreadsheet:')) return tickets;
  let firstFree: ImportedTicket[] | undefined;
  for (let series = 1; ; series++) {
    const prefix = series === 1 ? 'spreadsheet:' : `spreadsheet-${series}:`;
    const rows = tickets.map((ticket) => ({ ...ticket, sourceKey: ticket.sourceKey.replace('spreadsheet:', prefix) }));
    const shared = rows.filter(({ sourceKey }) => known.has(sourceKey));
    if (shared.some(({ sourceKey, title }) => fold(known.get(sourceKey)?.title ?? '') === fold(title))) return rows;
    if (shared.length <= 1) firstFree ??= rows;
    if (![...known.keys()].some((key) => key.startsWith(prefix))) return firstFree ?? rows;
  }
}
