import { run, inOrder, submit, write } from '../model/replies.ts';
import type { Script, ScriptedCall } from '../model/script.ts';
import { testFile } from '../sample/files.ts';

/** The body of one of the prompt's blocks, or an empty string when there is none. */
export const blockOf = ({ text }: ScriptedCall, name: string): string =>
  new RegExp(`^<(${name}(?:-[0-9a-f]{16})?)(?: [^>\\n]*)?>\\n([^]*?)^</\\1>$`, 'm').exec(text)?.[2] ?? '';

export const blockerIds = (call: ScriptedCall): string[] =>
  blockOf(call, 'blockers').match(/(?<=^<finding\S* id=")\w+/gm) ?? [];

/** Writes whole files, so the result is the same whatever an earlier turn left in the checkout. */
export function coderTurn(files: Record<string, string>, submission: object): Script {
  const writes = Object.entries(files).map(([path, content]) => write(path, content));
  return inOrder({ tools: [...writes, run('node --test')] }, submit(submission));
}

export function checkerTurn(path: string, tests: string, summary: string): Script {
  const command = `node --test ${path}`;
  return inOrder(
    { tools: [write(path, testFile(tests)), run(command)] },
    submit({ summary, tests: { files: [path], command } }),
  );
}
