import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { isInside } from '../disk/files.ts';
import { hostPath } from '../program.ts';

export interface Toolchains {
  /** What to show read-only besides the system's own folders. */
  paths: string[];
  /** PATH, and what version managers need in order to find their files from another home folder. */
  env: Record<string, string> & { PATH: string };
  /** Changes when a tool is replaced, and with it what an install would produce. */
  identity: string[];
}

export const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store', '/etc/alternatives'];

export const TOOLS =
  'node npm pnpm yarn corepack python python3 uv poetry cargo go java mvn ruby postgres redis-server'.split(' ');

/** The parts of an installation beside its `bin`. The whole folder is never shown: `etc` and `conf` hold logins. */
const INSTALLED_PARTS = [
  ...'bin lib lib64 libexec include share ssl/cacert.pem pyvenv.cfg'.split(' '),
  ...'boot release jmods conf/security conf/logging conf/logging.properties conf/net.properties'.split(' '),
];

/** `sign` is the folder that the manager puts on PATH. */
const MANAGERS = [
  { variable: 'PYENV_ROOT', folder: '.pyenv', sign: 'shims', parts: 'bin libexec plugins pyenv.d versions version' },
  { variable: 'RBENV_ROOT', folder: '.rbenv', sign: 'shims', parts: 'bin libexec plugins rbenv.d versions version' },
  { variable: 'ASDF_DATA_DIR', folder: '.asdf', sign: 'shims', parts: 'bin lib plugins installs' },
  { variable: 'MISE_DATA_DIR', folder: '.local/share/mise', sign: 'shims', parts: 'installs' },
  { variable: 'VOLTA_HOME', folder: '.volta', sign: 'bin', parts: 'tools' },
  {
    variable: 'RUSTUP_HOME',
    folder: '.rustup',
    sign: null,
    parts: 'toolchains settings.toml update-hashes downloads tmp',
  },
];

/** Finds what the programs on the worker's PATH need in order to run, and nothing else that lies near them. */
export function findToolchains(): Toolchains {
  const home = homedir();
  const isTooWide = (folder: string) => isInside(home, folder) || isInside(tmpdir(), folder);
  const absolute = [...hostPath().split(':'), dirname(process.execPath)].filter((folder) => isAbsolute(folder));
  // npm puts the project's own tools on PATH when it starts Capstan.
  const folders = [...new Set(absolute.map((folder) => resolve(folder)))]
    .filter((folder) => !folder.includes('/node_modules/') && existsSync(folder))
    .filter((folder) => !isTooWide(realpathSync(folder)));
  const programs = TOOLS.flatMap((tool) => folders.map((folder) => join(folder, tool)))
    .filter((program) => existsSync(program))
    .flatMap(linkChain);

  const env: Toolchains['env'] = { PATH: folders.join(':') };
  const paths = [...folders, ...programs];
  const addInstallation = (prefix: string) => {
    if (isTooWide(prefix) || prefix === join(home, '.local')) return;
    const isWholePackage = existsSync(join(prefix, 'pkg/tool')) || basename(dirname(prefix)) === 'node_modules';
    paths.push(...(isWholePackage ? [prefix] : INSTALLED_PARTS.map((part) => join(prefix, part))));
    const interpreter = interpreterFolderOf(prefix);
    if (interpreter && !paths.includes(interpreter)) addInstallation(dirname(interpreter));
  };
  for (const folder of [...folders, ...programs.map((program) => dirname(program))]) {
    if (['bin', 'dist'].includes(basename(folder))) addInstallation(dirname(folder));
  }
  for (const variable of ['JAVA_HOME', 'GOROOT']) {
    const prefix = process.env[variable];
    if (prefix && isAbsolute(prefix)) addInstallation((env[variable] = prefix));
  }
  for (const { variable, folder, sign, parts } of MANAGERS) {
    const root = process.env[variable] ?? join(home, folder);
    if (sign ? !folders.includes(join(root, sign)) : !existsSync(root)) continue;
    env[variable] = root;
    paths.push(...parts.split(' ').map((part) => join(root, part)));
  }
  for (const variable of ['PYENV_VERSION', 'RUSTUP_TOOLCHAIN']) {
    if (process.env[variable]) env[variable] = process.env[variable];
  }

  const present = [...new Set(paths)].filter((path) => existsSync(path));
  const isCovered = (path: string) =>
    [...SYSTEM_FOLDERS, ...present].some(
      (other) => isInside(path, other) && (other !== path || SYSTEM_FOLDERS.includes(path)),
    );
  return {
    paths: present.filter((path) => !isCovered(path)),
    env,
    identity: programs.map((program) => `${program} ${statSync(program).size}`),
  };
}

/** Every link on the way to a program has to be there, and not only the program. */
function linkChain(path: string): string[] {
  if (!lstatSync(path).isSymbolicLink()) return [path, realpathSync(path)];
  return [path, ...linkChain(resolve(realpathSync(dirname(path)), readlinkSync(path)))];
}

/** A tool in a virtualenv of its own, as pipx installs Poetry, runs on an interpreter that lives elsewhere. */
function interpreterFolderOf(prefix: string): string | undefined {
  const config = join(prefix, 'pyvenv.cfg');
  return existsSync(config) ? /^home *= *(\/.+)$/m.exec(readFileSync(config, 'utf8'))?.[1] : undefined;
}
