import { createHash } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import { TICKET_LIMITS } from '@capstan/core/ticket/limits';
import { oneLine } from '../text.ts';
import { sourceKeyOf } from '../source-key.ts';
import { UnreadableFile, type Item, type Items } from './item.ts';

export interface ImportedTicket extends Omit<Item, 'skip' | 'url'> {
  sourceKey: string;
  sourceUrl: string | undefined;
}

export interface Sorted {
  tickets: ImportedTicket[];
  skipped: { row: number; reason: string }[];
}

/** Gives each item a key that is the same in every export, or a reason why it is left out. */
export function ticketsOf({ tracker, items }: Items): Sorted {
  const sorted: Sorted = { tickets: [], skipped: [] };
  const byKey = new Map<string, ImportedTicket>();
  const namesakes = new Map<string, Map<string, string>>();

  for (const { skip, url, ...item } of items) {
    const { row, body } = item;
    const title = oneLine(stripVTControlCharacters(item.title));
    const reason = skip ?? faultIn(title, body);
    if (reason) {
      sorted.skipped.push({ row, reason });
      continue;
    }
    const key = item.key || keyFromTitle(namesakes, title, body);
    const sourceUrl = /^https?:\/\/\S{1,1000}$/.test(url) ? url : undefined;
    const sourceKey = sourceKeyOf(tracker, key, sourceUrl);
    const earlier = byKey.get(sourceKey);
    if (!earlier) {
      const ticket = { ...item, title, key, labels: tidyLabels(item.labels), sourceKey, sourceUrl };
      byKey.set(sourceKey, ticket);
      sorted.tickets.push(ticket);
    } else if (earlier.title === title && earlier.body === body) {
      sorted.skipped.push({ row, reason: `It repeats row ${earlier.row}` });
    } else {
      throw new UnreadableFile(
        `Rows ${earlier.row} and ${row} have the same id, "${key.slice(0, 60)}", and different text. Give each its own id, or remove the column.`,
      );
    }
  }
  return sorted;
}

function faultIn(title: string, body: string): string | null {
  const { titleCharacters, bodyCharacters } = TICKET_LIMITS;
  if (!title) return 'It has no title';
  if (title.length > titleCharacters) return `Its title is over ${titleCharacters} characters`;
  return body.length > bodyCharacters
    ? `Its description is over ${bodyCharacters.toLocaleString('en')} characters`
    : null;
}

/** A row with no id is known by its title, so that an edit to its description makes no second ticket. */
function keyFromTitle(namesakes: Map<string, Map<string, string>>, title: string, body: string): string {
  const stem = createHash('sha256').update(title.normalize().toLowerCase()).digest('hex').slice(0, 12);
  const keys = namesakes.get(stem) ?? new Map<string, string>();
  const text = `${title}\n${body}`;
  const key = keys.get(text) ?? (keys.size === 0 ? stem : `${stem}-${keys.size + 1}`);
  namesakes.set(stem, keys.set(text, key));
  return key;
}

export function tidyLabels(labels: string[]): string[] {
  const names = labels.map((label) => label.trim().slice(0, TICKET_LIMITS.labelCharacters)).filter(Boolean);
  return [...new Set(names)].slice(0, TICKET_LIMITS.labels);
}
