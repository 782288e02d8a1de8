import { runProgram } from '../program.ts';
import type { Folders } from './sandbox.ts';

const REMOVE = 'find "$@" -type p -delete || { chmod -R u+rwX "$@"; find "$@" -type p -delete; }';

/**
 * Git on the host opens .gitignore, .gitattributes and a nested repository's HEAD without asking what they are, and
 * would wait for ever on a named pipe. A link or a `.git` file can lead it from the tree to the other folders.
 */
export async function removeNamedPipes({ tree, home, scratch, tmp }: Folders): Promise<void> {
  await runProgram('sh', ['-c', REMOVE, 'sh', tree, home, scratch, tmp]);
}
