import { z } from 'zod';
import { atPath, MASKED, pathInput, readBytes, repeatsMask, writeBytes } from './files.ts';
import { defineTool, done, refused } from './tool.ts';

export const write = defineTool({
  description: 'Create a file, with its folders, or replace one whole.',
  input: z.object({ path: pathInput, content: z.string() }),
  use: ({ path, content }, context) =>
    atPath(path, context, async (place) => {
      const before = place.kind === 'absent' ? Buffer.alloc(0) : await readBytes(path, place);
      if (!Buffer.isBuffer(before)) return before;
      const original = before.toString();
      if (repeatsMask(content, original, context.redact)) return refused(MASKED);
      // A model does not notice carriage returns, and dropping them would change every line.
      const keepsCrlf = original.includes('\r\n') && !/(?<!\r)\n/.test(original) && !content.includes('\r');
      await writeBytes(place, Buffer.from(keepsCrlf ? content.replaceAll('\n', '\r\n') : content));
      return done(`Wrote ${path}${keepsCrlf ? ', with its CRLF line ends' : ''}.`);
    }),
});
