import { posix } from 'node:path';
import { clipped, tagged } from './markup.ts';
import type { BaseRepository } from './repository.ts';

const FILE_LIMIT = 24_000;
const BLOCK_LIMIT = 32_000;

/** Each folder's AGENTS.md, or else its CLAUDE.md. Empty when none of the folders has either. */
export async function conventionsOf(repository: BaseRepository, folders: string[]): Promise<string> {
  const found = await Promise.all(folders.toSorted().map((folder) => conventionsIn(repository, folder)));
  let room = BLOCK_LIMIT;
  const files = found
    .filter((file) => file !== null)
    .map(({ path, text, folder }) => {
      const body = clipped(
        text,
        Math.max(0, Math.min(FILE_LIMIT, room)),
        (line) => `Read the file from offset ${line}.`,
      );
      room -= body.length;
      return tagged('conventions', body, { path, 'applies-to': folder === '.' ? undefined : `${folder}/` });
    });
  return files.join('\n');
}

async function conventionsIn(repository: BaseRepository, folder: string) {
  for (const name of ['AGENTS.md', 'CLAUDE.md']) {
    const path = posix.join(folder, name);
    const text = (await repository.readFile(path))?.toString();
    if (text?.trim()) return { folder, path, text };
  }
  return null;
}
