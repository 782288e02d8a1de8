import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { defused, packagesIn } from './declarations.ts';
import { isInstallerConfiguration, isLockFile, isManifest } from './manifests.ts';
import { onlineEnvironment } from './online.ts';
import type { Proposal } from './proposal.ts';
import type { Recipe } from './recipe.ts';
import type { ManifestChange, Project } from './resolvers.ts';
import { claimsIn, firstNewSource, originsIn, type Trusted } from './sources.ts';

export const namesOtherPackages = ({ path, before, after }: ManifestChange) =>
  !isDeepStrictEqual(
    readable(() => packagesIn(path, before)),
    packagesIn(path, after ?? ''),
  );

function readable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export async function projectOf({ site, baseCommit, settings }: Recipe, { manifests }: Proposal): Promise<Project> {
  const files = await site.trees.files(baseCommit);
  const paths = [...files.keys()].filter((path) => isManifest(path) || isInstallerConfiguration(path));
  const texts = paths.map(async (path) => [path, (await site.trees.read(baseCommit, path))?.toString() ?? ''] as const);
  const changed = new Map(manifests.map(({ path, after }) => [path, after !== null]));
  return {
    setup: settings.setup ?? '',
    base: new Map(await Promise.all(texts)),
    has: (path) => changed.get(path) ?? files.has(path),
  };
}

export function trustedBy(recipe: Recipe, { base, setup, has }: Project): Trusted {
  const claims = [...base].flatMap(([file, text]) => (isManifest(file) && readable(() => claimsIn(file, text))) || []);
  const configuration = [...base].filter(
    ([file]) => isInstallerConfiguration(file) || basename(file) === 'pyproject.toml',
  );
  const addresses = [
    setup,
    ...Object.values(onlineEnvironment(recipe)),
    ...claims,
    ...configuration.map(([, text]) => text),
  ];
  return { claims: new Set(claims), origins: originsIn(addresses.join('\n')), has };
}

/** Why an installer may not see this manifest, in words for the coder. */
export function objectionTo({ path, before, after }: ManifestChange, trusted: Trusted): string | null {
  if (after === null) return null;
  try {
    const source = firstNewSource(path, after, trusted);
    defused(path, before, after);
    const remedy = isLockFile(path)
      ? 'Leave the lock file as it was: Capstan updates it.'
      : 'Use a package from a registry that it already uses, or say in your summary that a person must add this source.';
    return source
      ? `${source.slice(0, 300)} is a source that the base commit does not use, so it was not fetched. ${remedy}`
      : null;
  } catch (error) {
    return `${path} cannot be read: ${error instanceof Error ? error.message : String(error)}`;
  }
}
