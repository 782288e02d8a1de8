import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { createBrotliDecompress, createGunzip } from 'node:zlib';
import { Unzip, UnzipInflate } from 'fflate';
import { Decompress as Unzstd } from 'fzstd';
import { runProgram } from '../program.ts';

type Emit = (chunk: Uint8Array) => void;

/** For decoders that are pushed their input and call back with their output. */
const pushing = (open: (emit: Emit) => { push(chunk: Uint8Array): unknown }) =>
  async function* (packed: Readable) {
    const unpacked: Uint8Array[] = [];
    const decoder = open((chunk) => unpacked.push(chunk));
    for await (const chunk of packed) {
      decoder.push(chunk);
      yield* unpacked.splice(0);
    }
  };

function openZip(emit: Emit) {
  const zip = new Unzip((entry) => {
    entry.ondata = (error, chunk) => error ?? emit(chunk);
    entry.start();
  });
  zip.register(UnzipInflate);
  return zip;
}

const FORMATS: { endings: string[]; unpack(packed: Readable): AsyncIterable<Uint8Array> }[] = [
  { endings: ['gz', 'tgz'], unpack: (packed) => packed.compose(createGunzip()) },
  { endings: ['br'], unpack: (packed) => packed.compose(createBrotliDecompress()) },
  { endings: ['zst'], unpack: pushing((emit) => new Unzstd(emit)) },
  { endings: ['zip', 'jar', 'war', 'whl', 'egg'], unpack: pushing(openZip) },
];

/** The first compressed file under a folder that holds one of these texts. */
export async function archiveHolding(texts: string[], folder: string): Promise<string | undefined> {
  const names = FORMATS.flatMap(({ endings }) => endings).flatMap((ending) => ['-o', '-name', `*.${ending}`]);
  const { stdout } = await runProgram('find', [folder, '-type', 'f', '(', ...names.slice(1), ')', '-print0']);
  for (const file of stdout.toString().split('\0')) {
    const format = FORMATS.find(({ endings }) => endings.some((ending) => file.endsWith(`.${ending}`)));
    // Packages ship broken archives as test data. What cannot be unpacked has been searched as far as it can be.
    if (format && (await holds(format.unpack(createReadStream(file)), texts).catch(() => false))) return file;
  }
  return undefined;
}

async function holds(chunks: AsyncIterable<Uint8Array>, texts: string[]): Promise<boolean> {
  const overlap = Math.max(...texts.map((text) => Buffer.byteLength(text)));
  let window = Buffer.alloc(0);
  for await (const chunk of chunks) {
    window = Buffer.concat([window.subarray(-overlap), chunk]);
    if (texts.some((text) => window.includes(text))) return true;
  }
  return false;
}
