import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { settingsEnvironment } from '../checkout/execute.ts';
import { WorkTree } from '../checkout/work-tree.ts';
import { namesIn } from '../disk/files.ts';
import { digest } from '../disk/names.ts';
import { differingPaths } from '../git/diff.ts';
import { oneAtATime } from '../one-at-a-time.ts';
import { runProgram } from '../program.ts';
import { SetupError } from '../setup-error.ts';
import { installationsOf, loadInstallation, saveInstallation, THIS_BOOT, type Installation } from './installation.ts';
import { isInstallerConfiguration, isManifest } from '../manifests/paths.ts';
import { runOnline, secretForms } from './online.ts';
import { noticed, watchReads } from './reads.ts';
import type { Recipe } from './recipe.ts';
import { withEditableInstalls } from './setup-steps.ts';

/** A venv that borrows the machine's pytest has no script for it, and the machine's script does not see the venv. */
const PYTEST_IN_VENV = `cd .venv/bin && set -C && printf '#!/bin/sh\\nexec python -m pytest "$@"\\n' >pytest && chmod +x pytest`;

/** Equal for two installs that can differ only in what the set-up read of the source. */
export async function recipeKey(recipe: Recipe): Promise<string> {
  const { local, sandbox, settings, baseCommit } = recipe;
  const files = [...(await local.trees.files(baseCommit)).values()];
  const manifests = files.filter(({ path }) => isManifest(path) || isInstallerConfiguration(path));
  return digest([
    [settings.setup, settingsEnvironment(settings), recipe.secrets, secretForms(recipe)],
    [sandbox.kind, sandbox.toolchains.identity, local.layout.root, THIS_BOOT],
    manifests.map(({ path, id }) => [path, id]),
  ]);
}

/** What the set-up makes of the base commit. It runs once, however many tickets ask. */
export async function baseInstallation(recipe: Recipe, command: string, signal: AbortSignal): Promise<Installation> {
  const key = await recipeKey(recipe);
  const folder = join(installationsOf(recipe), `${key}-${recipe.baseCommit}`);
  return (
    (await loadInstallation(folder)) ??
    oneAtATime(
      folder,
      signal,
      async () => (await findEquivalent(recipe, key)) ?? runSetUp(recipe, command, folder, signal),
    )
  );
}

/** An install from another commit will do if the set-up saw none of the differences. */
async function findEquivalent(recipe: Recipe, key: string): Promise<Installation | null> {
  const { repository, trees } = recipe.local;
  for (const name of await namesIn(installationsOf(recipe))) {
    const other = name.startsWith(`${key}-`) && (await loadInstallation(join(installationsOf(recipe), name)));
    if (!other) continue;
    const changed = await differingPaths(repository.git, other.commit, recipe.baseCommit).catch(() => null);
    if (changed && noticed(changed, other.reads, await trees.files(other.commit)).length === 0) return other;
  }
  return null;
}

async function runSetUp(recipe: Recipe, command: string, folder: string, signal: AbortSignal): Promise<Installation> {
  const { local, sandbox, baseCommit } = recipe;
  const builder = await WorkTree.create(local, sandbox, { commit: baseCommit, baseCommit, signal });
  try {
    const readsSoFar = await watchReads(builder);
    const { exitCode, output } = await runOnline(recipe, builder, withEditableInstalls(command), signal);
    if (exitCode !== 0) {
      throw new SetupError(
        `The set-up command failed with exit code ${exitCode}: mend \`setup\` or the repository's secrets, then retry.`,
        `$ ${command}\n${output}`,
      );
    }
    if (command.includes('--system-site-packages')) await runOnline(recipe, builder, PYTEST_IN_VENV, signal);
    const reads = await readsSoFar();
    await refuseCopiesOfSource(recipe, builder);
    return await saveInstallation(recipe, builder, { folder, reads, resolved: {} });
  } finally {
    await builder.discard();
  }
}

/** Python's installers record where a package came from, and whether it is a live view or a copy. */
async function refuseCopiesOfSource({ sandbox }: Recipe, { slot }: WorkTree): Promise<void> {
  const search = [
    '-name',
    'node_modules',
    '-prune',
    '-o',
    '-path',
    '*/site-packages/*.dist-info/direct_url.json',
    '-type',
    'f',
    '-print0',
  ];
  const { stdout } = await runProgram('find', [slot.folders.tree, slot.folders.home, ...search]);
  for (const file of stdout.toString().split('\0').slice(0, -1)) {
    const origin = await readFile(file, 'utf8');
    const isOwn = origin.includes(`file://${sandbox.view(slot.folders).tree}`) && origin.includes('"dir_info"');
    if (!isOwn || /"editable":\s*true/.test(origin)) continue;
    throw new SetupError(
      `The set-up installs a copy of the repository's own code (${file.split('/').at(-2)}), so tests would not see a change: install it as editable, with \`pip install -e\`.`,
    );
  }
}
