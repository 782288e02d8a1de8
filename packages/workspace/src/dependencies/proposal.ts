import { basename } from 'node:path';
import type { NewFile, WorkTree } from '../checkout/work-tree.ts';
import { readInside } from '../disk/files.ts';
import { digest } from '../disk/names.ts';
import { ecosystemOf, isManifest, type Ecosystem } from '../manifests/paths.ts';
import type { Recipe } from './recipe.ts';
import type { ManifestChange } from './resolvers.ts';

/** What a change asks of the package managers. */
export interface Proposal {
  manifests: ManifestChange[];
  /** Other changed files that they need to see, and never run. */
  companions: NewFile[];
}

/** `gist` is the part of such a file that can make a difference to the install. */
const COMPANIONS: { ecosystem: Ecosystem; name: RegExp; gist: (content: Buffer) => unknown }[] = [
  { ecosystem: 'node', name: /\.tgz$/, gist: (content) => content.toString('latin1') },
  { ecosystem: 'rust', name: /\.rs$/, gist: () => null },
  { ecosystem: 'go', name: /\.go$/, gist: (content) => content.toString().match(/^import\s*(\([^)]*\)|.*)/gm) },
];

export async function readProposal(
  { local, baseCommit }: Recipe,
  tree: WorkTree,
  changed: string[],
): Promise<Proposal> {
  const compared = changed.filter(isManifest).map(async (path) => {
    const [before, after] = await Promise.all([local.trees.read(baseCommit, path), readInside(tree.root, path)]);
    return { path, before: before?.toString() ?? '', after: after?.toString() ?? null };
  });
  const manifests = (await Promise.all(compared)).filter(({ before, after }) => before !== (after ?? ''));

  const kinds = COMPANIONS.filter(({ ecosystem }) => manifests.some(({ path }) => ecosystemOf(path) === ecosystem));
  const companions: NewFile[] = [];
  for (const path of changed.filter((file) => kinds.some(({ name }) => name.test(file)))) {
    const content = await readInside(tree.root, path);
    if (content) companions.push({ path, content });
  }
  return { manifests, companions };
}

/** With `resolved`, the key that the proposal will have once those files are written. */
export function proposalKey({ manifests, companions }: Proposal, resolved: Record<string, string> = {}): string {
  const files = { ...Object.fromEntries(manifests.map(({ path, after }) => [path, after])), ...resolved };
  const gists = companions.map(({ path, content }) => [
    path,
    COMPANIONS.find(({ name }) => name.test(basename(path)))?.gist(Buffer.from(content)),
  ]);
  return digest([Object.entries(files).toSorted(([a], [b]) => (a < b ? -1 : 1)), gists]);
}
