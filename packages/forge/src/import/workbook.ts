import { unzipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { findHeader } from './columns.ts';
import { UnreadableFile } from './item.ts';

const UNPACKED_MEGABYTES = 250;

/** The rows of the one sheet that holds tickets. */
export async function readXlsx(bytes: Buffer): Promise<string[][]> {
  const sheets = (await sheetsOf(bytes)).map(({ sheet, data }) => {
    const rows = data.map((row) => row.map(textOf));
    return { name: sheet, rows, known: findHeader(rows)?.known ?? 0 };
  });
  const [best, ...others] = sheets.sort((a, b) => b.known - a.known);
  if (!best?.known) return best?.rows ?? [];
  const rivals = others.filter(({ known }) => known >= Math.min(best.known, 2));
  if (rivals.length > 0) {
    const names = [best, ...rivals].map(({ name }) => `"${name}"`).join(', ');
    throw new UnreadableFile(
      `More than one sheet holds tickets: ${names}. Save the one that you want as a file of its own.`,
    );
  }
  return best.rows;
}

async function sheetsOf(bytes: Buffer) {
  let unpacked = 0;
  try {
    // The filter keeps nothing, so only the archive's table of contents is read.
    unzipSync(bytes, { filter: ({ originalSize }) => (unpacked += originalSize) < 0 });
    if (unpacked <= UNPACKED_MEGABYTES * 1e6) return await readWorkbook(bytes, { trim: false });
  } catch {
    throw new UnreadableFile('The file is a zip archive, but not a whole xlsx workbook. Save it as xlsx or CSV again.');
  }
  throw new UnreadableFile(`The workbook unpacks to over ${UNPACKED_MEGABYTES} MB. Export fewer rows or columns.`);
}

function textOf(cell: unknown): string {
  if (cell instanceof Date) return cell.toISOString().replace('T00:00:00.000Z', '');
  if (typeof cell === 'number' || typeof cell === 'boolean') return String(cell);
  // Excel writes a carriage return inside a cell as _x000D_.
  return typeof cell === 'string' ? cell.replace(/(_x000D_|\r)\n?/g, '\n') : '';
}
