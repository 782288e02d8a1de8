import { anthropicProvider } from './anthropic.ts';
import { explain } from './faults.ts';
import { apiAt, OPENAI_PREFIX, openaiProvider } from './openai.ts';
import type { Endpoint, Provider } from './provider.ts';

export type { Endpoint, Image, Provider } from './provider.ts';

type ProviderName = Provider['name'];
export type Endpoints = Partial<Record<ProviderName, Endpoint>>;

const DEFAULT_ADDRESSES = { anthropic: 'https://api.anthropic.com', openai: 'https://api.openai.com/v1' };

export const providerNameOf = (model: string): ProviderName =>
  model.startsWith(OPENAI_PREFIX) ? 'openai' : 'anthropic';

/** `missing` is a sentence that names what to set. */
export function providerFor(model: string, endpoints: Endpoints): Provider | { missing: string } {
  const name = providerNameOf(model);
  return connect(name, endpoints[name] ?? {});
}

function connect(name: ProviderName, endpoint: Endpoint): Provider | { missing: string } {
  const variable = name.toUpperCase();
  const apiKey = endpoint.apiKey?.trim() || null;
  const baseURL = endpoint.baseURL?.trim() || DEFAULT_ADDRESSES[name];
  if (!/^https?:\/\//i.test(baseURL) || !URL.canParse(baseURL)) {
    return { missing: `The ${name} address is not a URL. Give ${variable}_BASE_URL as http://… or https://….` };
  }
  if (apiKey && /[^ -~]/.test(apiKey)) {
    return { missing: `The ${name} API key holds a character that no key has. Copy ${variable}_API_KEY again.` };
  }
  if (name === 'anthropic' && apiKey) return anthropicProvider(apiKey, baseURL);
  if (name === 'openai' && (apiKey || baseURL !== DEFAULT_ADDRESSES.openai))
    return openaiProvider(apiKey, baseURL, apiAt(baseURL));
  const local = name === 'openai' ? ', or OPENAI_BASE_URL for a local server' : '';
  return {
    missing: `There is no ${name} API key. Add one in the dashboard's settings or set ${variable}_API_KEY${local}.`,
  };
}

/** Models of one family may share a misreading, whichever server they are reached through. */
export function familyOf(model: string): string {
  const name = model.toLowerCase().replace(/^.*\//, '');
  if (name.includes('claude')) return 'claude';
  if (/^(gpt|chatgpt|codex|o\d)/.test(name)) return 'gpt';
  return /llama|qwen|deepseek|gemini|gemma|mistral/.exec(name)?.[0] ?? /^[a-z]+/.exec(name)?.[0] ?? name;
}

/** Lists the provider's models, which costs nothing. */
export async function testKey(
  name: ProviderName,
  endpoint: Endpoint,
): Promise<{ ok: true } | { ok: false; problem: string }> {
  const provider = connect(name, endpoint);
  if ('missing' in provider) return { ok: false, problem: provider.missing };
  const fault = await provider.probe();
  if (!fault) return { ok: true };
  const problem =
    fault.kind === 'key' || fault.kind === 'quota'
      ? explain(fault, name, '')
      : `The key could not be tested, as the ${name} address gave no list of models.\n${fault.message}`;
  // Some servers quote the key that they refuse.
  return { ok: false, problem: endpoint.apiKey ? problem.replaceAll(endpoint.apiKey, '[key]') : problem };
}
