import { unzipSync, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { findHeader } from './columns.ts';
import { UnreadableFile } from './item.ts';

const UNPACKED_MEGABYTES = 250;
const MOST_CELLS = 20e6;
const FILLED_CELL = /<(?:\w+:)?c\s(?:[^<>]*\s)?r=["']([A-Z]+)(\d+)["'][^<>]*(?<!\/)>/g;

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
  try {
    const parts = unpack(bytes);
    Object.values(parts).forEach(refuseSprawl);
    // Packed again from what was measured, since an archive can understate its sizes.
    return await readWorkbook(Buffer.from(zipSync(parts, { level: 0 })), { trim: false });
  } catch (error) {
    if (error instanceof UnreadableFile) throw error;
    throw new UnreadableFile('The file is a zip archive, but not a whole xlsx workbook. Save it as xlsx or CSV again.');
  }
}

function unpack(bytes: Buffer) {
  let unpacked = 0;
  return unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (!/\.(xml|rels)$/i.test(name)) return false;
      if ((unpacked += originalSize) <= UNPACKED_MEGABYTES * 1e6) return true;
      throw new UnreadableFile(`The workbook unpacks to over ${UNPACKED_MEGABYTES} MB. Export fewer rows or columns.`);
    },
  });
}

/** The reader fills in every cell up to the farthest, so one stray value in a corner can take all the memory. */
function refuseSprawl(part: Uint8Array): void {
  const xml = Buffer.from(part.buffer, part.byteOffset, part.length).toString('latin1');
  let [columns, rows] = [0, 0];
  for (const [, letters = '', row = ''] of xml.matchAll(FILLED_CELL)) {
    columns = Math.max(
      columns,
      letters.split('').reduce((number, letter) => 26 * number + parseInt(letter, 36) - 9, 0),
    );
    rows = Math.max(rows, Number(row));
    if (columns * rows > MOST_CELLS) {
      throw new UnreadableFile(
        `A sheet reaches as far as cell ${letters}${row}. Clear the cells outside its table, or export less.`,
      );
    }
  }
}

function textOf(cell: unknown): string {
  if (cell instanceof Date) return cell.toISOString().replace('T00:00:00.000Z', '');
  if (typeof cell === 'number' || typeof cell === 'boolean') return String(cell);
  // Excel writes a carriage return inside a cell as _x000D_.
  return typeof cell === 'string' ? cell.replace(/(_x000D_|\r)\n?/g, '\n') : '';
}
