import { closeSync, lstatSync, openSync, readdirSync, readlinkSync, readSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { TOOLS } from './toolchains.ts';

/** People keep scripts of their own in folders such as `~/bin` and `~/.local/bin`, and logins in those scripts. */
export const isPersonal = (folderOnPath: string): boolean =>
  [homedir(), join(homedir(), '.local')].includes(dirname(folderOnPath));

/** Bubblewrap's arguments for such a folder's toolchains and compiled programs. A link works if its target is shown. */
export function showPrograms(folder: string): string[] {
  return [...new Set([...readdirSync(folder), ...TOOLS])].flatMap((name) => {
    const file = join(folder, name);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) return ['--symlink', readlinkSync(file), file];
    return TOOLS.includes(name) || (stats?.isFile() && isCompiled(file)) ? ['--ro-bind-try', file, file] : [];
  });
}

function isCompiled(file: string): boolean {
  const start = Buffer.alloc(4);
  try {
    const descriptor = openSync(file, 'r');
    readSync(descriptor, start);
    closeSync(descriptor);
  } catch {
    // What the worker cannot read is of no use to a command.
  }
  return start.toString() === '\x7fELF';
}
