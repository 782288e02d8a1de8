// npm runs this before it packs, links or installs Capstan from git, all of which need a build.
// It also runs after a plain install in a clone, where a build would only be a wait.
import { execFileSync } from 'node:child_process';

const { npm_command: command, npm_config_global: global, INIT_CWD: calledFrom = '' } = process.env;
const inClone = `${calledFrom}/`.startsWith(`${process.cwd()}/`) && global !== 'true';

if (!inClone || ['pack', 'publish', 'link'].includes(command)) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^npm_config_(global|prefix|dry_run)$/.test(name));
  execFileSync('npm', ['run', '--silent', 'build'], { env: Object.fromEntries(inherited), stdio: ['ignore', 2, 2] });
}
