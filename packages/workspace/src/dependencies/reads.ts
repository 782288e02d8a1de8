import { constants, copyFile, lutimes, mkdir, readdir, writeFile } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import pLimit from 'p-limit';
import { z } from 'zod';
import type { WorkTree } from '../checkout/work-tree.ts';
import { foldersAbove, statOf } from '../disk/files.ts';
import { isManifest } from '../manifests/paths.ts';

/** The tracked files that a set-up opened and the folders that it listed. What it made depends on these alone. */
export const readsSchema = z.object({ files: z.array(z.string()), folders: z.array(z.string()) });
export type Reads = z.infer<typeof readsSchema>;

const foldersOf = (files: Iterable<string>) => new Set(['.', ...[...files].flatMap(foldersAbove)]);

/** Sets access times to zero, so that a later time means a read. If the file system keeps none, all counts as read. */
export async function watchReads(builder: WorkTree): Promise<() => Promise<Reads>> {
  const files = [...(await builder.local.trees.files(builder.commit)).keys()];
  const folders = [...foldersOf(files)];
  if (!(await keepsAccessTimes(join(builder.slot.session, 'probe')))) return async () => ({ files, folders });

  const limit = pLimit(16);
  const locate = (path: string) => join(builder.root, path);
  const now = new Date();
  // A name that is not UTF-8 is not found here, and so counts as read.
  await Promise.allSettled([...files, ...folders].map((path) => limit(lutimes, locate(path), 0, now)));
  const used = async (paths: string[]) => {
    const stats = await Promise.all(paths.map((path) => limit(statOf, locate(path))));
    return paths.filter((_, index) => {
      const found = stats[index];
      return !found || found.atimeMs > 0 || (found.isFile() && found.nlink > 1);
    });
  };
  return async () => ({ files: await used(files), folders: await used(folders) });
}

/** Tried with a clone, since some file systems copy a file without reading it. */
async function keepsAccessTimes(folder: string): Promise<boolean> {
  const file = join(folder, 'file');
  await mkdir(folder);
  await writeFile(file, 'probe');
  await Promise.all([file, folder].map((path) => lutimes(path, 0, new Date())));
  await copyFile(file, join(folder, 'clone'), constants.COPYFILE_FICLONE);
  await readdir(folder);
  return (await Promise.all([file, folder].map(statOf))).every((stats) => stats && stats.atimeMs > 0);
}

/** The changes that the set-up would have noticed: to a file that it read, or a new file of a kind that it collects. */
export function noticed(changed: string[], reads: Reads, before: ReadonlyMap<string, unknown>): string[] {
  if (changed.length === 0 || reads.files.length + reads.folders.length === 0) return [];
  const [files, listed, existing] = [new Set(reads.files), new Set(reads.folders), foldersOf(before.keys())];
  const kinds = new Set(
    reads.files
      .filter((path) => !isManifest(path))
      .flatMap((path) => ['.', ...foldersAbove(path)].map((folder) => `${folder}\0${extname(path)}`)),
  );
  return changed.filter((path) => {
    if (before.has(path)) return files.has(path);
    const folder = foldersAbove(path).findLast((above) => existing.has(above)) ?? '.';
    if (isManifest(path)) return dirname(path) === '.' || listed.has(folder);
    return listed.has(folder) && kinds.has(`${folder}\0${extname(path)}`);
  });
}
