import { jsonOf, stringsOf } from '../detect/tree.ts';
import type { Change } from './change.ts';
import { declaresDependencies, dependenciesIn } from './manifests.ts';

/** The packages and sources that a change names and no manifest of the base does. */
export async function newDependencies({ base, files }: Change): Promise<string[]> {
  const added = new Map<string, string>();
  for (const { path, before, after } of files) {
    const known = new Set(dependenciesIn(path, before));
    for (const item of dependenciesIn(path, after)) if (!known.has(item) && !added.has(item)) added.set(item, path);
  }
  for (const path of added.size > 0 ? base.paths.filter(declaresDependencies) : []) {
    const text = await base.read(path);
    const ownName = path.endsWith('/package.json') ? stringsOf([jsonOf(text).name]) : [];
    for (const item of [...dependenciesIn(path, text), ...ownName.map((name) => `npm package ${name}`)])
      added.delete(item);
  }
  return [...added].map(([item, path]) => `${item} (${path})`);
}
