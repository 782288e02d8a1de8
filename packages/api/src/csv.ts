import { Readable } from 'node:stream';
import type { Sheet } from '@capstan/store/spend/export';
import Papa from 'papaparse';

/** Without it, Excel reads the file in the system's old code page. */
const BYTE_ORDER_MARK = '\uFEFF';

// The library's own pattern misses a cell with a line break or leading spaces, and would spoil a negative amount.
const FORMULA = /^(?!-\d+(\.\d+)?$)(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

const lines = (rows: (string | null)[][]) => `${Papa.unparse(rows, { escapeFormulae: FORMULA })}\r\n`;

async function* chunksOf({ columns, batches }: Sheet): AsyncGenerator<Buffer> {
  yield Buffer.from(BYTE_ORDER_MARK + lines([columns]));
  for await (const rows of batches) yield Buffer.from(lines(rows));
}

/** Streamed as the client reads it. A cell that a spreadsheet would run starts with an apostrophe. */
export function csvDownload(fileName: string, sheet: Sheet): Response {
  return new Response(Readable.toWeb(Readable.from(chunksOf(sheet), { objectMode: false })) as ReadableStream, {
    headers: { 'content-type': 'text/csv; charset=utf-8', 'content-disposition': `attachment; filename="${fileName}"` },
  });
}
