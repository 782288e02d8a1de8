import { relative } from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import { execa } from 'execa';
import { z } from 'zod';
import { atPath, pathInput } from './files.ts';
import { linesOf } from './page.ts';
import { defineTool, refused, shown } from './tool.ts';

const MOST_MATCHES = 100;
/** Shared among the matches, so that a few long lines come whole. */
const MOST_CHARACTERS = 24_000;
const TIMEOUT_MS = 30_000;
const FLAGS = [
  // Nothing outside the checkout may steer the search. Links are not followed unless asked.
  '--no-config',
  '--no-ignore-global',
  '--no-ignore-parent',
  '--no-require-git',
  '--hidden',
  '--glob=!.git',
  '--line-number',
  '--with-filename',
  '--no-heading',
  '--no-messages',
  '--sort=path',
  '--max-filesize=10M',
  '--max-columns=4000',
];

export const search = defineTool({
  description: 'Find lines that match a regular expression, in a file or folder or everywhere.',
  input: z.object({ pattern: z.string().min(1).max(2000), path: pathInput.optional() }),
  use: ({ pattern, path = '.' }, context) =>
    atPath(path, context, async ({ root, real, kind }) => {
      if (kind === 'absent') return refused(`${path} does not exist. path is a file or a folder, not a glob.`);
      if (pattern.includes('\0')) return refused('A pattern cannot hold a NUL.');
      // Ripgrep would take a bare "-" for its standard input.
      const target = `./${relative(root, real)}`;
      const result = await execa(rgPath, [...FLAGS, `--regexp=${pattern}`, '--', target], {
        cwd: root,
        extendEnv: false,
        stdin: 'ignore',
        reject: false,
        maxBuffer: 500_000,
        timeout: TIMEOUT_MS,
        cancelSignal: context.signal,
      });
      context.signal.throwIfAborted();
      const lines = linesOf(result.stdout);
      if (lines.length === 0) {
        if (result.timedOut) return refused('The search took too long. Narrow it with path.');
        return result.stderr ? refused(result.stderr.slice(0, 2000)) : shown('No matches.');
      }
      const kept = lines.slice(0, MOST_MATCHES).map((line) => context.redact(line.trimEnd().replace(/^\.\//, '')));
      const matches = kept.map((line) => shortened(line, Math.floor(MOST_CHARACTERS / kept.length)));
      const total = `${result.isMaxBuffer || result.timedOut ? 'more than ' : ''}${lines.length}`;
      const advice = `[${matches.length} of ${total} matches. Narrow the pattern or the path.]`;
      return shown([...matches, ...(total === String(matches.length) ? [] : [advice])].join('\n'));
    }),
});

const shortened = (line: string, most: number) => (line.length > most ? `${line.slice(0, most)}…` : line);
