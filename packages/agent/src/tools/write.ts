import { z } from 'zod';
import { atPath, MASKED, pathInput, readBytes, repeatsMask, writeBytes } from './files.ts';
import { defineTool, done, refused } from './tool.ts';

export const write = defineTool({
  description: 'Create a file, with its folders, or replace one whole.',
  input: z.object({ path: pathInput, content: z.string() }),
  use: ({ path, content }, context) =>
    atPath(path, context, async (place) => {
      if (place.kind !== 'absent') {
        const before = await readBytes(path, place);
        if (!Buffer.isBuffer(before)) return before;
        if (repeatsMask(content, before.toString(), context.redact)) return refused(MASKED);
      }
      await writeBytes(place, Buffer.from(content));
      return done(`Wrote ${path}.`);
    }),
});
