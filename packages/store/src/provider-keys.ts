import { getSecret, secretNames } from './secrets.ts';
import type { Store } from './store.ts';

type Environment = Record<string, string | undefined>;

/** A key entered in the dashboard wins. A key from the environment never goes to an address from the dashboard. */
export async function providerKeys(store: Store, env: Environment) {
  const [anthropic, openai] = await Promise.all([keyOf(store, 'anthropic', env), keyOf(store, 'openai', env)]);
  return { anthropic, openai };
}

async function keyOf(store: Store, vendor: 'anthropic' | 'openai', env: Environment) {
  const prefix = vendor.toUpperCase();
  const baseURL = env[`${prefix}_BASE_URL`] || undefined;
  const stored = await getSecret(store, secretNames.provider(vendor));
  if (stored) return { apiKey: stored.apiKey, baseURL: stored.baseURL ?? baseURL };
  return { apiKey: env[`${prefix}_API_KEY`] || undefined, baseURL };
}
