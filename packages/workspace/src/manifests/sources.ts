import { basename, dirname, join } from 'node:path';
import { isTable } from '../tables.ts';
import { packagesIn } from './declarations.ts';
import { ecosystemOf, isLockFile, isRequirementList } from './paths.ts';
import { ADDRESSED_REGISTRIES, CRATES_INDEX, SHARED_HOST } from './registries.ts';
import { INCLUDE, PLAIN_REQUIREMENT } from './requirements.ts';

/** Keys of a lock file whose values describe a package and are never fetched. */
const DESCRIPTIVE = new Set(
  'funding workspaces deprecated description license integrity bin name engines extras metadata badges'.split(' '),
);
const BUILT_FROM_SOURCE = /(^|@)(git[+:@]|(github|gitlab|bitbucket|gist|ssh|exec):)|\.git(#|$)|\$\{/;
/** Any other variable could spell a secret into a request or a file's name. */
const MAVEN_COORDINATE = /^([\w.,()[\] +*-]|\$\{[\w.-]*(version|groupId|revision)\})*$/i;
const GITHUB_SHORTHAND = /^[\w-][\w.-]*\/[\w.-]+(#.*)?$/;

export const originsIn = (text: string): string[] =>
  [...text.matchAll(/https?:\/\/[^\s"'<>\\,|]+/gi)].flatMap(([url]) =>
    URL.canParse(url) ? [new URL(url).origin] : [],
  );

const isRegistryOfForge = ({ hostname, pathname }: URL) =>
  hostname.endsWith('.pkg.github.com') || pathname.startsWith('/api/v4/');

/** npm clones a plain address there as if it began with `git+`. */
function isSharedForge(claim: string): boolean {
  const url = URL.parse(claim.replace(/^.*?(?=https?:)/i, ''));
  return !!url && SHARED_HOST.test(url.hostname) && !isRegistryOfForge(url);
}

/** Every string in a manifest that could say where to fetch from. */
export function claimsIn(path: string, text: string): string[] {
  const listsOfPaths = ecosystemOf(path) === 'maven' ? [] : ['workspaces', 'packages', 'metadata'];
  const skipped = isLockFile(path) ? DESCRIPTIVE : new Set(listsOfPaths);
  const walk = (value: unknown, parent: string): string[] => {
    if (typeof value === 'string') return [value];
    if (Array.isArray(value)) return value.flatMap((item) => walk(item, parent));
    if (!isTable(value)) return [];
    // Here the keys are packages, whatever they are called.
    const namesPackages = /(dependencies|overrides|resolutions)$/i.test(parent);
    if (!namesPackages && (typeof value.git === 'string' || value.type === 'git'))
      return [`git+${JSON.stringify(value)}`];
    return Object.entries(value).flatMap(([key, inner]) =>
      skipped.has(key) && !namesPackages ? [] : walk(inner, key),
    );
  };
  return walk(packagesIn(path, text), '');
}

export interface Trusted {
  /** Those of the base's manifests. */
  claims: Set<string>;
  origins: string[];
  /** Whether the repository has this file. */
  has: (path: string) => boolean;
}

/**
 * Whatever in a changed manifest would make an installer contact a host which the base does not use,
 * or build a package from source. Either would be a model's choice, acted on with the network and the secrets.
 */
export function newSourcesIn(path: string, text: string, trusted: Trusted): string[] {
  const ecosystem = ecosystemOf(path);
  // The base's configuration alone says where modules come from.
  if (ecosystem === 'go') return [];
  const origins = new Set([...trusted.origins, ...ADDRESSED_REGISTRIES.map((host) => `https://${host}`)]);

  return claimsIn(path, text).filter((claim) => {
    if (trusted.claims.has(claim) || claim === `registry+https://${CRATES_INDEX}`) return false;
    if (ecosystem === 'maven') return !MAVEN_COORDINATE.test(claim);
    if (isRequirementList(path)) return !PLAIN_REQUIREMENT.test(claim) && !INCLUDE.test(claim);
    if (BUILT_FROM_SOURCE.test(claim)) return true;
    if (/:\/\/|https?:/i.test(claim)) {
      const [origin] = originsIn(claim);
      if (!origin || !origins.has(origin) || isSharedForge(claim)) return true;
      return basename(path) === 'pyproject.toml' && claim.includes('@');
    }
    if (ecosystem !== 'node') return false;
    const local = /^(?:file:|link:|portal:|(?=[./~]\S*\/|\/))(.*)/.exec(claim)?.[1];
    if (local !== undefined)
      return !isLockFile(path) && (/^[/~]/.test(local) || join(dirname(path), local).startsWith('..'));
    // In a lock file, the path of a workspace has the same shape.
    return (
      GITHUB_SHORTHAND.test(claim) && !(isLockFile(path) && trusted.has(join(dirname(path), claim, 'package.json')))
    );
  });
}
