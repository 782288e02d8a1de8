import { readdir } from 'node:fs/promises';
import { z } from 'zod';
import { DIFF_PREFIX } from './diff-pages.ts';
import { atPath, pathInput, readBytes } from './files.ts';
import { linesOf, pageOf } from './page.ts';
import { defineTool, refused, shown } from './tool.ts';

export const read = defineTool({
  description: 'Read a file or list a folder. offset is the first line, from 1; limit is a number of lines.',
  input: z.object({ path: pathInput, offset: z.int().min(0).optional(), limit: z.int().min(1).optional() }),
  async use({ path, offset, limit }, context) {
    const { diffs, redact } = context;
    if (path.startsWith(DIFF_PREFIX)) return diffs.read(path.slice(DIFF_PREFIX.length), redact, offset, limit);

    return atPath(path, context, async (place) => {
      if (place.kind === 'folder') return shown(pageOf(await listing(place.real), offset, limit).text);
      const bytes = await readBytes(path, place);
      if (!Buffer.isBuffer(bytes)) return bytes;
      if (isBinary(bytes))
        return refused(`${path} is binary or UTF-16 (${bytes.length} bytes). Use \`run\` to inspect it.`);
      // Masked before it is paged, so that no page holds half a secret.
      return shown(pageOf(linesOf(redact(bytes.toString())), offset, limit).text);
    });
  },
});

/** Git's own rule. */
export const isBinary = (bytes: Buffer): boolean => bytes.subarray(0, 8000).includes(0);

async function listing(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  return entries
    .filter(({ name }) => name !== '.git')
    .map((entry) => `${entry.name}${entry.isDirectory() ? '/' : ''}\n`)
    .sort();
}
