import { providerFor } from '@capstan/agent';
import { modelFor, resolveSettings, ROLES, type Settings, type SettingsLayer } from '@capstan/core';
import { dashboardSettings } from '@capstan/store';
import { unpricedModels } from '@capstan/store/ledger/prices';
import { SetupError } from '@capstan/workspace';
import { baseFault, measureBase, readRepositorySettings, requireToolchains } from '@capstan/workspace/gates/index';
import type { Host } from '../host.ts';
import type { Repository, Site } from '../site.ts';
import type { Failed, StepContext, StepHandler } from './context.ts';
import { missingKey } from './turn.ts';

/** Fixes the ticket's base and settings. Whatever can be found wrong without a model is found here. */
export const prepare: StepHandler<'prepare'> = async (context) => {
  const { ticket } = context;
  const { branch, commit, settings, sources } = await readBase(context, ticket.repository, ticket);
  const unusable = await unusableModel(context, settings);
  if (unusable) return unusable;

  const summary = await measureBase({ ...context, baseCommit: commit, settings });
  const fault = baseFault(summary, ticket.repository.acknowledgedFailures);
  if (fault) throw new SetupError(fault);
  return { settings, sources, base: { ...summary, branch, commit } };
};

/** The tip of the base branch, and the settings that hold there. */
export async function readBase(
  { store, mirror, signal }: Host & Site,
  repository: Repository,
  ticket?: { baseBranch: string | null; settings: SettingsLayer },
) {
  const { defaultBranch } = await mirror.fetch(signal);
  const branch = ticket?.baseBranch ?? defaultBranch;
  const commit = await mirror.requireTip(branch);
  await mirror.refuseUnsupported(commit);

  const [dashboard, own] = await Promise.all([
    dashboardSettings(store.db, repository),
    readRepositorySettings(mirror, commit),
  ]);
  const resolved = resolveSettings({ ...dashboard, ...own, ticket: ticket?.settings });
  await requireToolchains(mirror, commit, resolved.settings);
  return { branch, commit, ...own, ...resolved };
}

async function unusableModel({ store, keys }: StepContext, settings: Settings): Promise<Failed | null> {
  const roles = ROLES.filter((role) => role !== 'checker' || settings.checker);
  const models = [...new Set(roles.map((role) => modelFor(settings, role)))];
  for (const model of models) {
    const provider = providerFor(model, keys);
    if ('missing' in provider) return missingKey(model, provider.missing);
  }
  const [unpriced] = await unpricedModels(store, models);
  if (!unpriced) return null;
  throw new SetupError(
    `${unpriced} has no price, so its calls could not be held against a budget: check the name, or run \`capstan price set ${unpriced} --input USD --output USD\`.`,
  );
}
