/** The headings that each field goes by, the likeliest first. */
const HEADINGS = {
  title: [
    'title, issue title, ticket title, summary, subject, task name, name, task, ticket, issue',
    'titel, zusammenfassung, titre, résumé, título, resumen, titolo, 标题, 概要',
  ],
  body: [
    'description, issue description, body, details, beschreibung, descripción, descrição, descrizione, 描述',
    'notes, summary',
  ],
  steps: ['repro steps, steps to reproduce'],
  criteria: ['acceptance criteria, custom field (acceptance criteria)'],
  key: ['issue key, key, identifier, issue id, iid, id, ticket id, task id, vorgangsschlüssel'],
  status: ['status, state, statut, état, estado, stato, zustand, 状态'],
  category: ['status category, statuskategorie'],
  resolution: ['resolution'],
  ended: ['done, completed, completed at, closed, canceled, cancelled, archived'],
  labels: ['labels, label, tags, tag'],
  priority: ['priority, priorität, priorité, prioridad, 优先级'],
  url: ['url, link'],
  sourceBranch: ['source branch'],
};

export type Field = keyof typeof HEADINGS;

/** For each field, the positions of its columns. Trackers repeat a heading to hold several values. */
export type Columns = Record<Field, number[]>;

/** Letter case, accents, spaces and punctuation make no difference to a word. */
export const fold = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

export const words = (...lists: string[]): string[] => lists.flatMap((list) => list.split(', ')).map(fold);

const NAMES = Object.entries(HEADINGS).map(([field, lists]) => [field, words(...lists)] as [Field, string[]]);

/** Null when the row is no header, since it names no title. */
function columnsOf(row: string[]): Columns | null {
  // Azure DevOps gives a tree's levels as "Title 1", "Title 2"; other tools number a repeated heading alike.
  const headings = row.map((cell) => fold(cell.slice(0, 100)).replace(/(?<=\D)\d{1,2}$/, ''));
  const taken = new Set<string>();
  const entries = NAMES.map(([field, names]) => {
    const present = names.filter((name) => headings.includes(name) && !taken.has(name));
    const chosen = field === 'ended' ? present : present.slice(0, 1);
    for (const name of chosen) taken.add(name);
    return [field, headings.flatMap((heading, i) => (chosen.includes(heading) ? [i] : []))];
  });
  const columns = Object.fromEntries(entries) as Columns;
  return columns.title.length > 0 ? columns : null;
}

export const HEADER_SEARCH_ROWS = 50;

export interface Header {
  index: number;
  columns: Columns;
  /** How many fields it names. */
  known: number;
}

/** As likely to be a cell's value, such as the type of an item, as a heading. */
const VAGUE_TITLES = words('task, ticket, issue');

/** The row near the top that names the most fields, so that a title or a note above it is passed over. */
export function findHeader(rows: string[][]): Header | undefined {
  const top = rows.slice(0, HEADER_SEARCH_ROWS);
  const widths = top.map((row) => row.filter((cell) => cell.trim()).length);
  const headers = top.flatMap((row, index) => {
    const columns = columnsOf(row);
    if (!columns) return [];
    const belowTable = widths.slice(0, index).some((width) => width >= (widths[index] ?? 0));
    if (belowTable && VAGUE_TITLES.includes(fold(row[columns.title[0] ?? 0] ?? ''))) return [];
    return [{ index, columns, known: Object.values(columns).filter(({ length }) => length).length }];
  });
  return headers.sort((a, b) => b.known - a.known)[0];
}
