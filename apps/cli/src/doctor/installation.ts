import { modelFor, resolveSettings, roleSchema, type Settings } from '@capstan/core';
import { driveCaps } from '@capstan/core/simulation/drive-caps';
import { providerKeys, type Store } from '@capstan/store';
import { describeDatabase } from '@capstan/store/backup';
import { liveWorkers, storedSettings, unreadableSecrets } from '@capstan/store/checkup';
import { unpricedModels } from '@capstan/store/ledger/prices';
import type { DatabaseAccess } from '../stack/database.ts';
import { failed, passed, warned, type Check } from './check.ts';

/** The checks that need the database. */
export async function installationChecks(store: Store, database: DatabaseAccess): Promise<Check[]> {
  const settings = (await storedSettings(store)).map((layers) => resolveSettings(layers).settings);
  const { majorVersion } = await describeDatabase(database.url);
  return [
    passed('postgres', `PostgreSQL ${majorVersion}, with every migration applied.`),
    await keysCheck(store, database),
    await pricesCheck(store, settings),
    await workersCheck(store, database),
    capsCheck(settings),
  ];
}

async function keysCheck(store: Store, { dashboardUrl, upHasKey }: DatabaseAccess): Promise<Check> {
  const unreadable = await unreadableSecrets(store);
  if (unreadable.length > 0) {
    const remedy = 'Set CAPSTAN_KEY to the key that stored them, or enter them again in the dashboard.';
    return failed('keys', `The encryption key does not open these secrets: ${unreadable.join(', ')}.`, remedy);
  }
  if (upHasKey) return passed('keys', '`capstan up` has an API key in its environment.');

  // A running `up` has its own environment, and this command's does not count.
  const keys = await providerKeys(store, dashboardUrl ? {} : process.env);
  const vendors = Object.entries(keys).flatMap(([vendor, { apiKey }]) => (apiKey ? [vendor] : []));
  if (vendors.length > 0) return passed('keys', `There is an API key for ${vendors.join(' and ')}.`);
  const remedy = "Set ANTHROPIC_API_KEY before you start Capstan, or add a key in the dashboard's settings.";
  return warned('keys', 'There is no API key, so only the demo can run.', remedy);
}

async function pricesCheck(store: Store, settings: Settings[]): Promise<Check> {
  const models = [...new Set(settings.flatMap((each) => roleSchema.options.map((role) => modelFor(each, role))))];
  const unpriced = await unpricedModels(store, models);
  if (unpriced.length === 0) return passed('prices', `Every model in the settings has a price: ${models.join(', ')}.`);
  const remedy = "Correct the model's name, or give it a price in the dashboard.";
  return failed('prices', `Calls will be refused to models with no price: ${unpriced.join(', ')}.`, remedy);
}

async function workersCheck(store: Store, { dashboardUrl }: DatabaseAccess): Promise<Check> {
  const { length } = await liveWorkers(store);
  if (length > 0) return passed('workers', length === 1 ? 'One worker is alive.' : `${length} workers are alive.`);
  if (dashboardUrl) return failed('workers', '`capstan up` has no live worker.', 'Read capstan.log in CAPSTAN_HOME.');
  const remedy = 'Run `capstan up` or `capstan worker`. `capstan run` starts one for itself.';
  return warned('workers', 'No worker is running, so queued tickets wait.', remedy);
}

function capsCheck(settings: Settings[]): Check {
  const distinct = new Map(settings.map(({ caps }) => [JSON.stringify(caps), caps]));
  const driven = [...distinct.values()].flatMap(driveCaps);
  const missed = driven.filter(({ ok }) => !ok);
  if (missed.length === 0) {
    const limits = new Set(driven.map(({ cap, limit }) => `${cap} ${limit}`));
    return passed('caps', `Simulated tickets stop at each cap: ${[...limits].join(', ')}.`);
  }
  const faults = missed.map(({ cap, limit, firedAt }) => `${cap} is ${limit} but fired at ${firedAt ?? 'no count'}`);
  return failed('caps', `${faults.join('; ')}.`, 'This is a fault in Capstan. Pause spending, and report it.');
}
