import { posix } from 'node:path';

/** The repository at the ticket's base commit. */
export interface BaseRepository {
  listFiles(): Promise<{ path: string }[]>;
  /** Follows symlinks inside the tree. Null when there is no such file. */
  readFile(path: string): Promise<Buffer | null>;
}

/** A path as a model wrote it, in git's spelling. Null when it leaves the repository. */
export function repositoryPath(written: string): string | null {
  const path = posix.normalize(written).replace(/\/$/, '');
  return /^(\/|\.\.(\/|$)|$)|[\n\0]/.test(path) ? null : path;
}

/** From the outermost to the file's own, without the root. */
export function foldersAbove(path: string): string[] {
  const names = path.split('/').slice(0, -1);
  return names.map((_, index) => names.slice(0, index + 1).join('/'));
}
