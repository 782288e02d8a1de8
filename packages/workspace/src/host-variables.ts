/** What git, ssh and credential helpers need in order to act as the operator. Capstan's own keys are not among it. */
export const GIT_ACCESS =
  /^(HOME|USER|LOGNAME|TMPDIR|GNUPGHOME|KRB5\w+|XDG_\w+|DBUS_SESSION_BUS_ADDRESS|SSH_AUTH_SOCK|GIT_SSH\w*|GIT_ASKPASS|GIT_SSL_\w+|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|GCM_\w+|GH_\w+|GITHUB_TOKEN|SSL_CERT_\w+|CURL_CA_BUNDLE|(https?|all|no)_proxy)$/i;

/** Passed on to set-up alone. */
export const CERTIFICATES =
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE|PIP_CERT|GIT_SSL_CAINFO|CARGO_HTTP_CAINFO|npm_config_cafile)$/i;
export const ROUTES =
  /^((https?|all|no)_proxy|npm_config_registry|COREPACK_NPM_REGISTRY|PIP_(EXTRA_)?INDEX_URL|UV_(DEFAULT_INDEX|INDEX_URL)|GO(PROXY|PRIVATE|SUMDB|NOSUMDB))$/i;

const TOOLCHAINS =
  /^(PATH|(PYENV|RBENV)_ROOT|PYENV_VERSION|(ASDF|MISE)_DATA_DIR|(VOLTA|RUSTUP|JAVA)_HOME|RUSTUP_TOOLCHAIN|GOROOT)$/;

/** Every variable of the worker's that this package reads, for whoever starts a worker. */
export const HOST_VARIABLES: RegExp[] = [GIT_ACCESS, CERTIFICATES, ROUTES, TOOLCHAINS];

export const operatorVariables = (names: RegExp): Record<string, string> =>
  Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) => (value && names.test(name) ? [[name, value]] : [])),
  );
