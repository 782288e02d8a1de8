import { createReadStream } from 'node:fs';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'you may not read it',
};

/** Reads a file, or standard input for `-`. One past the limit is refused without reading the rest. */
export async function readBytes(path: string, limitBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (path === '-' ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > limitBytes) throw new Error(`it is too large, at over ${limitBytes.toLocaleString('en')} bytes`);
      chunks.push(chunk);
    }
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    throw new Error(`Cannot use ${path}: ${REASONS[code] ?? message}. Give another file, or a shorter one.`, { cause });
  }
  return Buffer.concat(chunks);
}

export async function readText(path: string, limitCharacters: number): Promise<string> {
  const bytes = await readBytes(path, limitCharacters * 4);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${path} is not UTF-8 text. Save it with the encoding UTF-8.`);
  }
}
