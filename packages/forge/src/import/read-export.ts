import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { readCsv } from './csv.ts';
import { itemsOfJson } from './github.ts';
import { UnreadableFile, type Items, type Tracker } from './item.ts';
import { IMPORT_BYTES, IMPORT_LIMITS, TOO_LARGE } from './limits.ts';
import { itemsOfTable } from './table.ts';
import { ticketsOf, type Sorted } from './tickets.ts';
import { readXlsx } from './workbook.ts';

const ZIP = '504b0304';
/** Old Excel files, and new ones with a password. */
const COMPOUND_FILE = 'd0cf11e0';

export type Export = ({ kind: 'read'; tracker: Tracker } & Sorted) | { kind: 'unreadable'; message: string };

/** Reads a tracker's export or a spreadsheet, whole or not at all. The content tells its format, not the name. */
export async function readExport(bytes: Buffer): Promise<Export> {
  try {
    if (bytes.length > IMPORT_BYTES) throw new UnreadableFile(TOO_LARGE);
    const found = await itemsOf(bytes);
    if (found.items.length > IMPORT_LIMITS.rows) {
      throw new UnreadableFile(
        `The file has over ${IMPORT_LIMITS.rows.toLocaleString('en')} rows. Import it in parts.`,
      );
    }
    return { kind: 'read', tracker: found.tracker, ...ticketsOf(found) };
  } catch (error) {
    if (error instanceof UnreadableFile) return { kind: 'unreadable', message: error.message };
    throw error;
  }
}

async function itemsOf(bytes: Buffer): Promise<Items> {
  const signature = bytes.toString('hex', 0, 4);
  if (signature === ZIP) return itemsOfTable(await readXlsx(bytes));
  if (signature === COMPOUND_FILE) {
    throw new UnreadableFile('This is an xls file, or a workbook with a password. Save it as xlsx with no password.');
  }
  const text = decode(bytes);
  if (/^\s*<[!?a-z]/i.test(text)) throw new UnreadableFile('This is HTML or XML. Export as CSV or xlsx instead.');
  return /^\s*(\{|\[\s*[[\]{])/.test(text) ? itemsOfJson(text) : itemsOfTable(readCsv(text));
}

function decode(bytes: Buffer): string {
  const notText = new UnreadableFile('The file is not UTF-8 text. Save it as "CSV UTF-8" or as xlsx.');
  let text: string;
  try {
    text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw notText;
  }
  if (text.includes('\0')) throw notText;
  return text;
}
