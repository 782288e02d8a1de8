import { mkdir, readdir, rename } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { exists, removeAll } from './files.ts';
import { OWNER, randomName } from './owner.ts';

/** Where a worker keeps things. All of it can be made again, so any of it may be deleted. */
export class Layout {
  readonly root: string;
  readonly mirrors: string;
  readonly checkouts: string;
  readonly dependencies: string;
  readonly temporary: string;
  readonly knownHosts: string;

  constructor(home: string) {
    this.root = resolve(home, 'workspace');
    this.mirrors = join(this.root, 'mirrors');
    this.checkouts = join(this.root, 'checkouts');
    this.dependencies = join(this.root, 'dependencies');
    this.temporary = join(this.root, 'temporary');
    this.knownHosts = join(this.root, 'known_hosts');
  }

  async withTemporary<T>(use: (folder: string) => Promise<T>): Promise<T> {
    const folder = join(this.temporary, `${OWNER}.${randomName()}`);
    await makePrivateFolder(folder);
    try {
      return await use(folder);
    } finally {
      await removeAll(folder);
    }
  }

  /** Moves the folder aside first, so that nobody finds half of it. */
  discard(folder: string): Promise<void> {
    return this.withTemporary((bin) => rename(folder, join(bin, 'discarded')).catch(() => removeAll(folder)));
  }
}

export const makePrivateFolder = (folder: string) => mkdir(folder, { recursive: true, mode: 0o700 });
export const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** Puts a finished folder in place in one move. If another process got there first, its folder stays. */
export async function publish(finished: string, destination: string): Promise<void> {
  await makePrivateFolder(dirname(destination));
  await rename(finished, destination).catch(async (error: unknown) => {
    if (!(await exists(destination))) throw error;
  });
}
