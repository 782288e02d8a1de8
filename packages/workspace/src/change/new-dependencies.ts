import type { Change } from './change.ts';
import { isLockFile } from '../manifests/paths.ts';
import { declaresDependencies, dependenciesIn, LOCAL } from '../manifests/named-packages.ts';

/** The packages and sources that a change names and no manifest of the base does. */
export async function newDependencies({ base, files }: Change): Promise<string[]> {
  const added = new Map<string, string>();
  // Lock files go last, so that an item keeps its name, and its approval, once they have been resolved.
  const rank = ({ path }: { path: string }) => Number(isLockFile(path));
  for (const { path, before, after } of files.toSorted((a, b) => rank(a) - rank(b))) {
    const had = new Set(dependenciesIn(path, before));
    for (const item of dependenciesIn(path, after)) if (!had.has(item) && !added.has(item)) added.set(item, path);
  }
  if (added.size === 0) return [];

  const manifests = base.paths.filter(declaresDependencies);
  const known = new Set(
    (await Promise.all(manifests.map(async (path) => dependenciesIn(path, await base.read(path))))).flat(),
  );
  // A local package is ordinary code, unless it takes the place of one from a registry, such as the test runner.
  const isNew = (item: string) =>
    !known.has(item) && (item.startsWith(LOCAL) ? known.has(item.slice(LOCAL.length)) : !known.has(LOCAL + item));
  return [...added].filter(([item]) => isNew(item)).map(([item, path]) => `${item} (${path})`);
}
