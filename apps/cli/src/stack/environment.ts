export type Environment = Record<string, string>;

const SYSTEM = /^(PATH|HOME|USER|LOGNAME|LANG|LC_\w+|TZ|TMPDIR|XDG_\w+)$/;
const NETWORK =
  /^((HTTPS?|ALL|NO)_PROXY|NODE_USE_ENV_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE)$/i;
const GIT = /^(GIT_(SSH\w*|SSL_\w+|ASKPASS|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))|SSH_AUTH_SOCK|GNUPGHOME)$/;
const CREDENTIAL_HELPERS = /^((GCM|GH)_\w+|KRB5\w+|GITHUB_TOKEN|DBUS_SESSION_BUS_ADDRESS)$/;
const TOOLCHAINS =
  /^((PYENV|RBENV)_ROOT|(ASDF|MISE)_DATA_DIR|(RUSTUP|JAVA|VOLTA)_HOME|GOROOT|PYENV_VERSION|RUSTUP_TOOLCHAIN)$/;
const REGISTRIES = /^(npm_config_(registry|cafile|nodedir)|PIP_(INDEX_URL|EXTRA_INDEX_URL|CERT|FIND_LINKS|NO_INDEX))$/i;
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
  return pick([SYSTEM, NETWORK, GIT, CREDENTIAL_HELPERS, TOOLCHAINS, REGISTRIES, PROVIDERS, OWN], source);
}

/** The supervisor outlives the command that starts it, so it keeps none of that command's provider keys. */
export function supervisorEnvironment(home: string): Environment {
  return { ...pick([SYSTEM, NETWORK, OWN, /^(DATABASE_URL|CAPSTAN_KEY|PG\w+)$/], process.env), CAPSTAN_HOME: home };
}

export function providerVariables(environment: NodeJS.ProcessEnv): Environment {
  return pick([PROVIDERS], environment);
}

export function hasProviderKey(environment: NodeJS.ProcessEnv): boolean {
  return Boolean(environment.ANTHROPIC_API_KEY || environment.OPENAI_API_KEY);
}
