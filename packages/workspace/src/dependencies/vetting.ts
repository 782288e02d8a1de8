import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { GateFailure } from '@capstan/core';
import type { NewFile } from '../checkout/work-tree.ts';
import { digest } from '../disk/names.ts';
import { valueAt } from '../tables.ts';
import { defused, packagesIn, parseManifest } from '../manifests/declarations.ts';
import { dependencyFailure } from './failure.ts';
import { isInstallerConfiguration, isLockFile, isManifest } from '../manifests/paths.ts';
import { onlineEnvironment } from './online.ts';
import type { Proposal } from './proposal.ts';
import type { Recipe } from './recipe.ts';
import type { ManifestChange, Project } from './resolvers.ts';
import { claimsIn, newSourcesIn, originsIn, type Trusted } from '../manifests/sources.ts';

const SHOWN_CHARACTERS = 300;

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

export async function projectOf(
  { local, baseCommit, settings }: Recipe,
  proposal: Proposal,
  approved: boolean,
): Promise<Project> {
  const files = await local.trees.files(baseCommit);
  const paths = [...files.keys()].filter((path) => isManifest(path) || isInstallerConfiguration(path));
  const texts = paths.map(
    async (path) => [path, (await local.trees.read(baseCommit, path))?.toString() ?? ''] as const,
  );
  const changed = new Map(proposal.manifests.map(({ path, after }) => [path, after !== null]));
  return {
    setup: settings.setup ?? '',
    base: new Map(await Promise.all(texts)),
    has: (path) => changed.get(path) ?? files.has(path),
    isApproved: approved,
  };
}

function trustedBy(recipe: Recipe, { base, setup, has }: Project): Trusted {
  const claims = [...base].flatMap(([file, text]) => (isManifest(file) && readable(() => claimsIn(file, text))) || []);
  const configuration = [...base].map(([file, text]) => {
    if (basename(file) !== 'pyproject.toml') return isInstallerConfiguration(file) ? text : '';
    const table = readable(() => parseManifest(file, text));
    return JSON.stringify([valueAt(table, 'tool.uv'), valueAt(table, 'tool.poetry.source')]);
  });
  const addresses = [setup, ...Object.values(onlineEnvironment(recipe)), ...claims, ...configuration];
  return { claims: new Set(claims), origins: originsIn(addresses.join('\n')), has };
}

type Objection = { kind: 'unreadable'; why: string } | { kind: 'sources'; sources: string[] };

/** Why an installer may not see this manifest without a person's word. */
function objectionTo({ path, before, after }: ManifestChange, trusted: Trusted): Objection | null {
  if (after === null) return null;
  try {
    const sources = newSourcesIn(path, after, trusted);
    defused(path, before, after);
    return sources.length > 0 ? { kind: 'sources', sources } : null;
  } catch (error) {
    return { kind: 'unreadable', why: error instanceof Error ? error.message : String(error) };
  }
}

/** What is inside a tarball can name any source, and cannot be read in a diff. */
const isTarball = ({ path }: NewFile) => path.endsWith('.tgz');

/** An approval covers every package list as the person saw it, since any of their packages may then be built. */
function approvalKey({ manifests, companions }: Proposal): string {
  const lists = manifests.filter(({ path }) => !isLockFile(path));
  return `new_source ${digest([
    lists.map(({ path, after }) => [path, readable(() => packagesIn(path, after ?? ''))]),
    companions.filter(isTarball).map(({ path, content }) => [path, content.toString('base64')]),
  ])}`;
}

export const isApproved = ({ approved = [] }: Recipe, proposal: Proposal): boolean =>
  approved.includes(approvalKey(proposal));

/** The part of a proposal that an installer may see, or a failure if it may not see one of `needed`. */
export function vet(
  recipe: Recipe,
  project: Project,
  proposal: Proposal,
  needed: ManifestChange[],
): Proposal | GateFailure {
  const trusted = trustedBy(recipe, project);
  // Nobody reads a lock file, so with an approval it is resolved afresh from the base's.
  const offered = proposal.manifests.filter(({ path }) => !(project.isApproved && isLockFile(path)));
  const manifests: ManifestChange[] = [];
  const waiting: { path: string; source: string; isNeeded: boolean }[] = [];
  for (const change of offered) {
    const [{ path }, isNeeded] = [change, needed.includes(change)];
    const objection = objectionTo(change, trusted);
    if (!objection || (objection.kind === 'sources' && project.isApproved)) manifests.push(change);
    else if (objection.kind === 'sources')
      waiting.push(...objection.sources.map((source) => ({ path, source, isNeeded })));
    else if (isNeeded) return dependencyFailure(path, `${path} cannot be read: ${objection.why}`, path);
  }
  if (project.isApproved) return { ...proposal, manifests };

  const texts = [...trusted.claims, ...needed.map(({ after }) => after)].join('\n');
  for (const { path } of proposal.companions.filter(isTarball)) {
    waiting.push({ path, source: `The tarball ${basename(path)}`, isNeeded: texts.includes(basename(path)) });
  }
  const inTheWay = waiting.filter(({ isNeeded }) => isNeeded);
  const first = inTheWay.find(({ path }) => !isLockFile(path)) ?? inTheWay[0];
  if (!first) return { manifests, companions: proposal.companions.filter((file) => !isTarball(file)) };

  const refusal = `${first.source.slice(0, SHOWN_CHARACTERS)} is a source that the base commit does not use, so it was not fetched.`;
  if (isLockFile(first.path)) {
    return dependencyFailure(first.path, `${refusal} Leave the lock file as it was: Capstan updates it.`, first.path);
  }
  const sources = waiting.filter(({ path }) => !isLockFile(path)).map(({ path, source }) => `${source} (${path})`);
  return awaitingApproval(proposal, first.path, refusal, sources);
}

/** For a package that no manifest names, and that an install came upon. */
export function awaitingBuild(proposal: Proposal, name: string): GateFailure {
  const path = proposal.manifests.find((manifest) => !isLockFile(manifest.path))?.path ?? name;
  const source = `${name.slice(0, SHOWN_CHARACTERS)}, which another package depends on`;
  return awaitingApproval(proposal, path, `${source}, has to be built from source, and was not.`, [source]);
}

function awaitingApproval(proposal: Proposal, path: string, refusal: string, sources: string[]): GateFailure {
  const remedy = 'Prefer a package from a registry. If you need this one, submit: a person will be asked.';
  return {
    ...dependencyFailure(path, `${refusal} ${remedy}`, path),
    unapproved: { key: approvalKey(proposal), sources },
  };
}
