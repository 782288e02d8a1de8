import { chmod, readdir, rename } from 'node:fs/promises';
import { join } from 'node:path';

/** Names are Latin-1 here, which keeps every byte of one that is not UTF-8. */
const locate = (root: string, path: string) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);

/**
 * Moves everything that is not tracked into `bin`. `git clean` is not enough: it leaves pipes, sockets and anything
 * named `.git`, and one turn could pass files to the next in those.
 */
export async function sweep(tree: string, tracked: string[], bin: string): Promise<void> {
  const files = new Set(tracked);
  const folders = new Set<string>();
  for (const path of tracked) {
    for (
      let end = path.lastIndexOf('/');
      end > 0 && !folders.has(path.slice(0, end));
      end = path.lastIndexOf('/', end - 1)
    ) {
      folders.add(path.slice(0, end));
    }
  }

  let moved = 0;
  const visit = async (prefix: string): Promise<void> => {
    await chmod(locate(tree, prefix), 0o755);
    const pending: Promise<void>[] = [];
    for (const entry of await readdir(locate(tree, prefix), { withFileTypes: true, encoding: 'latin1' })) {
      const path = prefix + entry.name;
      if (entry.isDirectory() && folders.has(path)) pending.push(visit(`${path}/`));
      else if (!files.has(path) || !(entry.isFile() || entry.isSymbolicLink())) {
        pending.push(rename(locate(tree, path), join(bin, `swept-${moved++}`)));
      }
    }
    await Promise.all(pending);
  };
  await visit('');
}
