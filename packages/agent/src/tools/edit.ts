import { z } from 'zod';
import { atPath, MASKED, pathInput, readBytes, repeatsMask, writeBytes } from './files.ts';
import { linesOf } from './page.ts';
import { isBinary } from './read.ts';
import { splice } from './splice.ts';
import { defineTool, done, refused } from './tool.ts';

const NEAREST_LINES = 12;

export const edit = defineTool({
  description: 'Replace the one place in a file that matches old.',
  input: z.object({ path: pathInput, old: z.string().min(1), new: z.string() }),
  use: ({ path, old, new: replacement }, context) =>
    atPath(path, context, async (place) => {
      const bytes = await readBytes(path, place);
      if (!Buffer.isBuffer(bytes)) return bytes;
      if (isBinary(bytes)) return refused(`${path} is binary or UTF-16. Use \`run\` to change it.`);
      const text = bytes.toString();
      const result = splice(bytes, old, replacement);

      if (result.kind === 'ambiguous') {
        return refused(
          `old matches more than once in ${path}, at lines ${result.lines.join(', ')}. Include more of the lines around it.`,
        );
      }
      if (result.kind === 'missed') {
        const masked = context.redact(text);
        if (splice(Buffer.from(masked), old, '').kind !== 'missed' && masked !== text) return refused(MASKED);
        const undecodable = old.includes('\uFFFD')
          ? ' \uFFFD stands for a byte that is not UTF-8: leave it out of old.'
          : '';
        return refused(`old is not in ${path}.${undecodable}${nearest(masked, old)}`);
      }
      if (repeatsMask(replacement, text, context.redact)) return refused(MASKED);
      await writeBytes(place, result.bytes);
      const caution = result.exact ? '' : ' old matched only with whitespace ignored, so check the indentation.';
      return done(`Edited ${path} at line ${result.line}.${caution}`);
    }),
});

/** The stretch of the file that shares the most words with what was looked for. */
function nearest(text: string, old: string): string {
  const wordsOf = (line: string) => new Set(line.match(/[\p{L}\p{N}_]+/gu));
  const wanted = wordsOf(old);
  const lines = linesOf(text);
  const scores = lines.map((line) => [...wordsOf(line)].filter((word) => wanted.has(word)).length);
  const height = Math.min(linesOf(old).length, NEAREST_LINES);
  let best = { start: 0, score: 0 };
  for (const start of scores.keys()) {
    const score = scores.slice(start, start + height).reduce((sum, one) => sum + one, 0);
    if (score > best.score) best = { start, score };
  }
  if (best.score === 0) return '';
  const from = Math.max(0, best.start - 1);
  return ` The nearest text, from line ${from + 1}:\n${lines
    .slice(from, best.start + height + 1)
    .join('')
    .slice(0, 3000)}`;
}
