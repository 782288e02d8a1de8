import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

type Program = 'initdb' | 'pg_dump' | 'pg_restore';

/** Debian, Fedora and Homebrew keep the server off PATH, in a folder for each version. */
const VERSIONED_ROOTS = ['/usr/lib/postgresql', '/usr', '/opt/homebrew/opt', '/usr/local/opt'];
const VERSIONED_FOLDER = /^(pgsql-|postgresql@)?\d+$/;

/** Every folder that holds `program`: the system's versions, newest first, and then those on PATH. */
export function foldersHolding(program: Program): string[] {
  const versioned = VERSIONED_ROOTS.filter((root) => existsSync(root)).flatMap((root) =>
    readdirSync(root)
      .filter((name) => VERSIONED_FOLDER.test(name))
      .toSorted((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((name) => join(root, name, 'bin')),
  );
  const onPath = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const holding = [...versioned, ...onPath].filter((folder) => existsSync(join(folder, program)));
  return [...new Set(holding.map((folder) => (program === 'initdb' ? serverFolder(folder) : folder)))];
}

export function majorVersionIn(folder: string, program: Program): number {
  const banner = execFileSync(join(folder, program), ['--version'], { encoding: 'utf8', env: {} });
  return Number(/\d+/.exec(banner)?.[0]);
}

/** A link to initdb may stand alone; the server is beside its target. */
function serverFolder(folder: string): string {
  return dirname(realpathSync(join(folder, 'initdb')));
}

export const INSTALL_POSTGRES =
  process.platform === 'darwin' ? 'brew install postgresql@17' : 'sudo apt-get install postgresql';
