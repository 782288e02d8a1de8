import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { everyItem, type Client } from '@capstan/api/client';
import { addRepository, listRepositories, type RepositoryRow } from '@capstan/api/contract/repositories';

/** Registers the repository on first use. Only that needs the lead's role, so a known one is looked up instead. */
export async function repositoryAt(api: Client, address: string): Promise<RepositoryRow> {
  for await (const known of everyItem((cursor) => api(listRepositories, { query: { cursor, limit: 500 } }))) {
    if (known.address === address) return known;
  }
  return api(addRepository, { body: { address, check: false } });
}

/** A URL as it is. A path becomes that of the repository's root, once it is seen to hold one with a commit. */
export function addressOf(given: string): string {
  if (!given.trim()) throw new Error('The repository is empty text. Give its path or its URL.');
  const path = resolve(given.replace(/^~(?=\/|$)/, homedir));
  if (!existsSync(path)) {
    if (/^[^/]+:/.test(given)) return given;
    throw new Error(`The repository ${path} does not exist. Give the path of a git repository, or its whole URL.`);
  }
  const gitFolder = git(path, 'rev-parse', '--absolute-git-dir');
  // A folder that merely lies inside some repository, such as a new project in a home folder, is not part of it.
  const isStray = () => git(path, 'rev-parse', '--show-prefix') && !git(path, 'ls-tree', '--name-only', 'HEAD');
  if (gitFolder === null || isStray()) {
    throw new Error(`${path} is not a git repository. Give the path of one, or run \`git init\` and commit there.`);
  }
  if (!git(path, 'rev-list', '--max-count=1', '--all')) {
    throw new Error(`The repository ${path} is empty. Make a first commit, for tickets to start from.`);
  }
  return realpathSync(git(path, 'rev-parse', '--show-toplevel') ?? gitFolder);
}

function git(folder: string, ...words: string[]): string | null {
  // These commands run nothing of the repository's, so it does not matter who owns it.
  const { error, status, stdout } = spawnSync('git', ['-c', 'safe.directory=*', '-C', folder, ...words], {
    encoding: 'utf8',
    env: { PATH: process.env.PATH, HOME: process.env.HOME },
  });
  if (error) throw new Error('git is not installed, or not on the PATH. Install it and try again.');
  return status === 0 ? stdout.replace(/\n$/, '') : null;
}
