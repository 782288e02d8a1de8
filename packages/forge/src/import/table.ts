import { compile } from 'html-to-text';
import { withoutHiddenText } from '../visible-text.ts';
import { findHeader, fold, words, type Columns, type Field } from './columns.ts';
import { NORMAL_PRIORITY, UnreadableFile, type Item, type Items, type Tracker } from './item.ts';

const FINISHED = words(
  'done, closed, resolved, complete, completed, finished, fixed, merged, released, shipped, archived, removed',
  "cancelled, canceled, duplicate, rejected, declined, won't do, won't fix",
  'erledigt, fertig, geschlossen, abgeschlossen, terminé, fermé, hecho, cerrado, finalizado, concluído, 完成, 已完成, 已关闭',
);

/** From urgent to low. */
const PRIORITIES = [
  words('urgent, highest, blocker, critical, P0'),
  words('high, P1'),
  words('medium, normal, P2'),
  words('low, lowest, minor, trivial, P3, P4'),
];

/** Headings that only one tracker writes. */
const TELLTALES: [Tracker, string[]][] = [
  ['jira', words('issue key, issue type, status category')],
  ['azure-devops', words('work item type, area path, iteration path')],
  ['linear', words('cycle number, cycle name')],
  ['gitlab', words('author username')],
];

/** A tick, a yes or a date, in a column such as "Completed". */
const MARKED = /^(x|y|yes|true|1|done|100 ?%|[✓✔☑✅].?)$|\d{4}|\d+[./-]\w+[./-]\d+/iu;

/** Nothing, or a rule such as "---". */
const BLANK = /^[\s\p{P}`=~]*$/u;

const fromHtml = compile({
  wordwrap: false,
  limits: { maxDepth: 100 },
  selectors: [
    ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
    { selector: 'table', format: 'dataTable', options: { uppercaseHeaderCells: false } },
    { selector: 'a', options: { hideLinkHrefIfSameAsText: true } },
  ],
});

export function itemsOfTable(rows: string[][]): Items {
  const header = findHeader(rows);
  if (!header) throw noHeader(rows);
  const names = (rows[header.index] ?? []).map((cell) => cell.trim());
  const headings = names.map(fold);
  const tracker = TELLTALES.find(([, own]) => own.some((name) => headings.includes(name)))?.[0] ?? 'spreadsheet';

  const items = rows.flatMap((cells, i) => {
    const repeatsHeader = headings.every((heading, column) => fold(cells[column]?.slice(0, 100) ?? '') === heading);
    if (i <= header.index || repeatsHeader || cells.every((cell) => BLANK.test(cell))) return [];
    return [itemOf({ number: i + 1, cells, names, columns: header.columns, tracker })];
  });
  return { tracker, items };
}

function noHeader(rows: string[][]): UnreadableFile {
  const first = rows.find((row) => row.some((cell) => cell.trim()));
  if (!first) return new UnreadableFile('The file is empty.');
  return new UnreadableFile(
    `No column is headed Title, Summary, Subject or Name. The first row is "${first.join(', ').slice(0, 120)}". Add a header row that names the title column.`,
  );
}

interface Row {
  number: number;
  cells: string[];
  names: string[];
  columns: Columns;
  tracker: Tracker;
}

function itemOf(row: Row): Item {
  const { tracker } = row;
  const text = (field: Field) => asText(values(row, field).join('\n\n'), tracker);
  const headed = (heading: string, field: Field) => text(field) && `## ${heading}\n\n${text(field)}`;
  return {
    row: row.number,
    key: single(row, 'key').replace(/^(\d+)[.,]0$/, '$1'),
    title: single(row, 'title'),
    body: [text('body'), headed('Steps to reproduce', 'steps'), headed('Acceptance criteria', 'criteria')]
      .filter(Boolean)
      .join('\n\n'),
    labels: values(row, 'labels').flatMap((cell) => cell.split(/[,;]/)),
    priority: priorityOf(values(row, 'priority')[0] ?? '', tracker),
    url: values(row, 'url')[0] ?? '',
    skip: whySkipped(row),
  };
}

/** The different things that a field's columns hold. */
function values({ cells, columns, tracker }: Row, field: Field): string[] {
  const found = columns[field].map((column) => cells[column]?.trim() ?? '').filter(Boolean);
  // Trackers put an apostrophe before a cell that a spreadsheet would take for a formula.
  return [...new Set(tracker === 'spreadsheet' ? found : found.map((cell) => cell.replace(/^'(?=[-=+@])/, '')))];
}

function single(row: Row, field: Field): string {
  const [value = '', other] = values(row, field);
  if (other === undefined) return value;
  const name = row.names[row.columns[field][0] ?? 0];
  throw new UnreadableFile(
    `There are two "${name}" columns, and they differ in row ${row.number}: "${value.slice(0, 60)}" and "${other.slice(0, 60)}". Remove or rename one.`,
  );
}

function asText(cell: string, tracker: Tracker): string {
  if (tracker === 'azure-devops' && /<(div|p|br|span|ul|ol|img|b)\b[^<>]*>/i.test(cell)) return fromHtml(cell).trim();
  return tracker === 'gitlab' ? withoutHiddenText(cell) : cell;
}

function priorityOf(cell: string, tracker: Tracker): number {
  if (tracker === 'azure-devops' && /^[1-4]$/.test(cell)) return Number(cell) - 1;
  const level = PRIORITIES.findIndex((names) => names.includes(fold(cell)));
  return level < 0 ? NORMAL_PRIORITY : level;
}

function whySkipped(row: Row): string | null {
  if (row.tracker === 'gitlab' && single(row, 'sourceBranch')) return 'It is a merge request';
  // Jira ends a workbook with a line on who exported it.
  if (row.tracker === 'jira' && row.columns.key.length > 0 && !single(row, 'key')) return 'It has no issue key';
  const status = single(row, 'status');
  // Teams name their own statuses, and Jira sorts those into three fixed categories.
  const category = single(row, 'category');
  if (FINISHED.includes(fold(category || status))) return `It is finished (${status || category})`;
  if (category) return null;

  const resolution = row.tracker === 'jira' ? single(row, 'resolution') : '';
  if (resolution && fold(resolution) !== 'unresolved') return `It is finished (${resolution})`;
  const ended = row.columns.ended.find((column) => MARKED.test(row.cells[column]?.trim() ?? ''));
  return ended === undefined ? null : `It is finished (${row.names[ended]})`;
}
