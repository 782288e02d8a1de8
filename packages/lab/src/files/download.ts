import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { cachedFile } from '../cached-file.ts';
import { LabInputError, type LabFile } from './json-lines.ts';
import type { Release } from './official.ts';

const DOWNLOAD_MS = 120_000;
const REMEDY = 'Try again, or download it yourself and give its path.';

/** Downloads a release once. Nothing is kept or used unless it has the published hash. */
export async function fetchRelease(home: string, release: Release): Promise<LabFile> {
  return { name: release.name, bytes: await cachedFile(join(home, 'lab', release.name), () => download(release)) };
}

async function download({ url, sha256 }: Release): Promise<Buffer> {
  let bytes: Buffer;
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_MS) });
    if (!response.ok) throw new Error(`status ${response.status}`);
    bytes = Buffer.from(await response.arrayBuffer());
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new LabInputError(`Cannot download ${url} (${reason}). ${REMEDY}`, { cause });
  }
  if (createHash('sha256').update(bytes).digest('hex') === sha256) return bytes;
  throw new LabInputError(`What came from ${url} does not have the SHA-256 hash ${sha256}. ${REMEDY}`);
}
