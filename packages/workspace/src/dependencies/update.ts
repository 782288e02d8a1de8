import { join } from 'node:path';
import type { GateFailure } from '@capstan/core';
import { execute } from '../checkout/execute.ts';
import { WorkTree } from '../checkout/work-tree.ts';
import { makeRoomFor, readInside } from '../disk/files.ts';
import { digest } from '../disk/names.ts';
import { shellWord } from '../shell-word.ts';
import { SetupError } from '../setup-error.ts';
import { Attachment } from './attachment.ts';
import { defused } from '../manifests/declarations.ts';
import { dependencyFailure } from './failure.ts';
import { installationsOf, loadInstallation, saveInstallation, type Installation } from './installation.ts';
import { unbuiltIn } from './no-builds.ts';
import { runOnline, secretForms } from './online.ts';
import { proposalKey, type Proposal } from './proposal.ts';
import { noticed } from './reads.ts';
import { INSTALL_TIMEOUT_MS, type Recipe } from './recipe.ts';
import { resolversFor, type Resolver } from './resolvers.ts';
import { maskSecrets, unmaskSecrets } from './secrets.ts';
import { recipeKey } from './set-up.ts';
import { awaitingBuild, isApproved, namesOtherPackages, projectOf, vet } from './vetting.ts';

export type Update =
  | { kind: 'installed'; installation: Installation }
  | { kind: 'unneeded' }
  | { kind: 'failed'; failure: GateFailure };

/** No change to the manifests can mend these. */
const UNREACHABLE =
  /ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ETIMEDOUT|ENOSPC|NewConnectionError|Could not resolve host|dns error|dial tcp|Could not transfer artifact|\bE401\b|command not found/;

const failed = (output: string): Update => ({
  kind: 'failed',
  failure: dependencyFailure('Installing the changed dependencies', output),
});

/** Installs what a change's manifests ask for, on top of the base's installation. */
export async function updateInstallation(
  recipe: Recipe,
  base: Installation | null,
  proposal: Proposal,
  signal: AbortSignal,
): Promise<Update> {
  const { local, baseCommit } = recipe;
  const files = await local.trees.files(baseCommit);
  const paths = proposal.manifests.map(({ path }) => path);
  // A fixture's or an example's manifest, which the set-up never opened, is no concern of the install.
  const opened = base ? noticed(paths, base.reads, files) : paths;
  const triggers = proposal.manifests.filter(({ path }) => opened.includes(path) || !path.includes('/'));
  if (triggers.length === 0) return { kind: 'unneeded' };

  const approved = isApproved(recipe, proposal);
  const prefix = digest([await recipeKey(recipe), base?.folder, approved]);
  const folderFor = (resolved?: Record<string, string>) =>
    join(installationsOf(recipe), `${prefix}-${proposalKey(proposal, resolved)}`);
  const known = await loadInstallation(folderFor());
  if (known) return { kind: 'installed', installation: known };

  const project = await projectOf(recipe, proposal, approved);
  const accepted = vet(recipe, project, proposal, triggers);
  if ('gate' in accepted) return { kind: 'failed', failure: accepted };
  const resolvers = resolversFor(triggers, project).filter(
    // A lock file also records the project's own name and version.
    ({ writes }) => (base && writes.length > 0) || triggers.some(namesOtherPackages),
  );
  if (resolvers.length === 0) return { kind: 'unneeded' };

  const builder = await WorkTree.create(local, recipe.sandbox, { commit: baseCommit, baseCommit, signal });
  try {
    await prepare(recipe, builder, base, accepted, signal);
    const resolved: Record<string, string> = {};
    for (const resolver of resolvers) {
      const complaint = await resolve(recipe, builder, resolver, signal);
      if (complaint !== null) {
        const unbuilt = !approved && unbuiltIn(complaint);
        return unbuilt ? { kind: 'failed', failure: awaitingBuild(proposal, unbuilt) } : failed(complaint);
      }
      for (const path of resolver.writes) {
        const [text, original] = [(await readInside(builder.root, path))?.toString(), project.base.get(path) ?? ''];
        if (text === undefined || (text === original && !paths.includes(path))) continue;
        if (secretForms(recipe).some((form) => text.includes(form) && !original.includes(form))) {
          throw new SetupError(
            `Resolving ${path} would write a secret into it: keep logins out of the registry's address.`,
          );
        }
        resolved[path] = text;
      }
    }
    for (const { folder, offline } of resolvers) {
      if (!offline) continue;
      const command = `cd ${shellWord(`./${folder}`)} || exit\n${offline}`;
      // The logins that were restored for the download must be out of reach again.
      await Promise.all(
        [builder.root, builder.slot.folders.home, builder.slot.folders.tmp].map((part) =>
          maskSecrets(part, secretForms(recipe)),
        ),
      );
      const { exitCode, output } = await execute(recipe.sandbox, builder, {
        command,
        env: {},
        timeoutMs: INSTALL_TIMEOUT_MS,
        signal,
      });
      if (exitCode !== 0) return failed(output);
    }
    const reads = base?.reads ?? { files: [], folders: [] };
    // The change's own new files are not outputs of the install.
    const given = [...paths, ...proposal.companions.map(({ path }) => path), ...Object.keys(resolved)];
    const present = await Promise.all(
      given.map(async (path) => ((await readInside(builder.root, path)) ? [path] : [])),
    );
    await builder.git.bytes(['update-index', '--add', '--replace', '--info-only', '--', ...present.flat()]);
    return {
      kind: 'installed',
      installation: await saveInstallation(recipe, builder, { folder: folderFor(resolved), reads, resolved }),
    };
  } finally {
    await builder.discard();
  }
}

/** The builder has the base's code and configuration. Of the change it gets only what no installer runs. */
async function prepare(
  recipe: Recipe,
  builder: WorkTree,
  base: Installation | null,
  proposal: Proposal,
  signal: AbortSignal,
) {
  if (base) {
    await Attachment.make(base, builder, { ...recipe.sandbox, canOverlay: false }, signal);
    for (const part of ['tree', 'home'] as const) {
      const masks = base.masks.filter(({ path }) => path.startsWith(`${part}/`));
      const inside = masks.map((mask) => ({ ...mask, path: mask.path.slice(part.length + 1) }));
      await unmaskSecrets(builder.slot.folders[part], inside, secretForms(recipe));
    }
  }
  await builder.write(proposal.companions);
  for (const { path, before, after } of proposal.manifests) {
    const content = after === null ? null : defused(path, before, after);
    if (content !== null) await builder.write([{ path, content }]);
    else if (after === null) await makeRoomFor(builder.root, path);
  }
}

/** The package manager's output if it failed, and otherwise null. */
async function resolve(
  recipe: Recipe,
  builder: WorkTree,
  { folder, command }: Resolver,
  signal: AbortSignal,
): Promise<string | null> {
  // A new package's programs must not take the place of the package manager's own.
  const script = `PATH="\${PATH/"$PWD/node_modules/.bin:"/}"; cd ${shellWord(`./${folder}`)} || exit\n${command}`;
  const { exitCode, output } = await runOnline(recipe, builder, script, signal);
  if (exitCode === 0) return null;
  if (UNREACHABLE.test(output)) {
    throw new SetupError(
      "A changed dependency could not be fetched: check the worker's tools and its access to the registry, then retry.",
      output,
    );
  }
  return output;
}
