import { z } from 'zod';
import { defineTool, done, refused } from './tool.ts';

export const run = defineTool({
  description:
    "Run a shell command at the repository's root, with no network or input. Its processes end with it. Output past 12 KB loses its middle.",
  input: z.object({ command: z.string().min(1).max(30_000) }),
  async use({ command }, { workbench, signal }) {
    if (command.includes('\0')) return refused('A command cannot hold a NUL.');
    const { exitCode, timedOut, output } = await workbench.run(command, signal);
    const ending = timedOut ? 'Killed: it ran out of time.' : `Exit code ${exitCode ?? 'unknown'}.`;
    return done(output.trim() ? `${output.trimEnd()}\n[${ending}]` : `[No output. ${ending}]`);
  },
});
