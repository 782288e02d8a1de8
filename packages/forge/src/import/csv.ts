import Papa from 'papaparse';
import { findHeader, HEADER_SEARCH_ROWS } from './columns.ts';
import { UnreadableFile } from './item.ts';

const SEPARATORS = [', ', '; ', ',', ';', '\t', '|'];

export function readCsv(text: string): string[][] {
  // Without a last line break, the parser takes spaces after the last closing quote for a fault.
  const lines = `${text.replace(/\r\n?/g, '\n')}\n`;
  const parse = (delimiter: string, preview = 0) => Papa.parse<string[]>(lines, { delimiter, newline: '\n', preview });
  const [best] = SEPARATORS.map((separator) => ({ separator, ...fit(parse(separator, 2 * HEADER_SEARCH_ROWS)) })).sort(
    (a, b) => b.known - a.known || a.faults - b.faults,
  );
  const { data: rows, errors } = parse(best?.separator ?? ',');
  const header = findHeader(rows);
  if (!header) return rows;

  const [error] = errors;
  if (error) {
    throw new UnreadableFile(
      `Row ${(error.row ?? 0) + 1} has a quotation mark that is not closed where its cell ends, so the file may be cut short. Export it again, or put the cell in quotes and double each quote inside it.`,
    );
  }
  const width = rows[header.index]?.length ?? 0;
  const wide = rows.findIndex((row, i) => i > header.index && row.slice(width).some((cell) => cell.trim()));
  if (wide >= 0) {
    throw new UnreadableFile(
      `Row ${wide + 1} has more cells than the header's ${width}. Put quotes around any cell that holds the separator.`,
    );
  }
  return rows;
}

/** The right separator shows the most known headings. Of two that do, it leaves fewer rows of another width. */
function fit({ data, errors }: Papa.ParseResult<string[]>) {
  const { index = 0, known = 0 } = findHeader(data) ?? {};
  const uneven = data.slice(index).filter((row) => row.join('') && row.length !== data[index]?.length);
  return { known, faults: uneven.length + errors.length };
}
