import { HOST_VARIABLES } from '@capstan/workspace/host-variables';

export type Environment = Record<string, string>;

const SYSTEM = /^(PATH|HOME|USER|LANG|LC_\w+|TZ|TMPDIR)$/;
const NETWORK = /^((HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS)$/i;
const PROVIDERS = /^(ANTHROPIC|OPENAI)_(API_KEY|BASE_URL)$/;
const OWN = /^CAPSTAN_(?!(HOME|KEY|URL|TOKEN)$)/;

function pick(patterns: RegExp[], source: NodeJS.ProcessEnv): Environment {
  const kept: Environment = {};
  for (const [name, value] of Object.entries(source)) {
    if (value && patterns.some((pattern) => pattern.test(name))) kept[name] = value;
  }
  return kept;
}

/** What the web server and a worker get from the command that needs them. Nothing else is passed on. */
export function partEnvironment(source = process.env): Environment {
  return pick([SYSTEM, NETWORK, PROVIDERS, OWN, ...HOST_VARIABLES], source);
}

/** The supervisor outlives the command that starts it, so it keeps none of that command's provider keys. */
export function supervisorEnvironment(home: string): Environment {
  return { ...pick([SYSTEM, NETWORK, OWN, /^(DATABASE_URL|CAPSTAN_KEY|PG\w+)$/], process.env), CAPSTAN_HOME: home };
}

export function providerVariables(environment: NodeJS.ProcessEnv): Environment {
  return pick([PROVIDERS], environment);
}

/** A key goes only to the address that came with it. */
export function withProvidersOf(lender: Environment, own: Environment): Environment {
  const rest = Object.entries(own).filter(([name]) => !PROVIDERS.test(name));
  return { ...Object.fromEntries(rest), ...providerVariables(lender) };
}

export function hasProviderKey(environment: NodeJS.ProcessEnv): boolean {
  return Boolean(environment.ANTHROPIC_API_KEY || environment.OPENAI_API_KEY);
}
