import { dirname, join } from 'node:path';
import { foldersAbove } from '../disk/files.ts';
import { shellWord } from '../shell-word.ts';
import { valueAt } from '../tables.ts';
import { parseManifest } from '../manifests/declarations.ts';
import { ecosystemOf, type Ecosystem } from '../manifests/paths.ts';
import { nodeWithoutBuilds, PIP_WITHOUT_BUILDS } from './no-builds.ts';
import { INCLUDE, PLAIN_REQUIREMENT, requirementsIn } from '../manifests/requirements.ts';

export interface ManifestChange {
  path: string;
  /** Empty for a new file. */
  before: string;
  /** Null for a deleted file. */
  after: string | null;
}

export interface Project {
  setup: string;
  /** The base's manifests and installer configuration, by path. */
  base: Map<string, string>;
  /** Whether the repository has this file once the change is made. */
  has: (path: string) => boolean;
  /** A person has allowed these package lists to use new sources, and to build packages from them. */
  isApproved: boolean;
}

export interface Resolver {
  folder: string;
  command: string;
  /** Run once every `command` is done, with no network and no secrets. */
  offline?: string;
  /** Files of the repository that the command brings up to date. */
  writes: string[];
}

const LOCK_FILES: Record<Ecosystem, string[]> = {
  node: ['pnpm-lock.yaml', 'yarn.lock', 'package-lock.json', 'npm-shrinkwrap.json'],
  python: ['uv.lock', 'poetry.lock'],
  rust: ['Cargo.lock'],
  go: ['go.mod'],
  maven: [],
};
const ROOT_MANIFESTS = {
  node: 'package.json',
  python: 'pyproject.toml',
  rust: 'Cargo.toml',
  go: 'go.mod',
  maven: 'pom.xml',
};

/** One command for each project that the changes touch. Without an approval, none runs a package's code. */
export function resolversFor(changes: ManifestChange[], project: Project): Resolver[] {
  const resolvers = new Map<string, Resolver>();
  for (const { path } of changes) {
    const ecosystem = ecosystemOf(path);
    if (!ecosystem) continue;
    const locksIn = (folder: string) => LOCK_FILES[ecosystem].filter((name) => project.has(join(folder, name)));
    const unlocked = ecosystem === 'python' || project.has(ROOT_MANIFESTS[ecosystem]) ? '.' : dirname(path);
    const folder = ['.', ...foldersAbove(path)].findLast((above) => locksIn(above).length > 0) ?? unlocked;
    const locks = locksIn(folder);
    const commands = COMMANDS[ecosystem]({ ...project, folder, locks, changes });
    const writes = [...locks, ...(ecosystem === 'go' ? ['go.sum'] : [])].map((name) => join(folder, name));
    if (commands) resolvers.set(`${ecosystem} ${folder}`, { folder, writes, ...commands });
  }
  // A new wheel can run code whenever its virtualenv is used, and the root's is on PATH, so that one comes last.
  const rank = (key: string) => Number(key.startsWith('python ')) + Number(key === 'python .');
  return [...resolvers].toSorted(([a], [b]) => rank(a) - rank(b)).map(([, resolver]) => resolver);
}

type Job = Project & { folder: string; locks: string[]; changes: ManifestChange[] };

/** Options of the repository's own set-up that say where packages come from and which ones are wanted. */
const optionsOf = (setup: string, options: RegExp) => (setup.match(options) ?? []).join('');

/** Poetry 1 updates every package unless told not to. */
const POETRY_LOCK = 'poetry lock $(poetry lock --help | grep -om1 -e --no-update)';
/**
 * Poetry builds a source package, in a new virtualenv, to learn its dependencies. It has no option against that, so
 * making one is set to fail.
 */
const POETRY_LOCK_WHEELS = `[ -d .venv ] || python3 -m venv .venv
export VIRTUALENV_CREATOR=source-packages-are-not-built POETRY_INSTALLER_ONLY_BINARY=:all:
${POETRY_LOCK} ||
  { echo 'Source packages are not built here, so a new package needs a wheel.'; exit 1; }`;
/** Poetry would start the virtualenv's pip for this, after new wheels had gone in. */
const UNINSTALL_REPLACED = `awk '$2 ~ /^(Updating|Downgrading)$/ && $4 ~ /^\\(/ { print $3 }' | xargs -r .venv/bin/python -m pip uninstall -y || exit`;

/** A POM can overrule `skipTests`, and its tests would then load the new libraries. */
const REMOVE_COMPILED_TESTS = 'find . -name test-classes -prune -exec rm -rf {} +';

const COMMANDS: Record<Ecosystem, (job: Job) => Pick<Resolver, 'command' | 'offline'> | null> = {
  node: (job) => ({ command: job.isApproved ? nodeInstall(job) : nodeWithoutBuilds(nodeInstall(job)) }),

  python({ setup, locks, changes, base, isApproved }) {
    if (locks.includes('uv.lock')) {
      const groups = optionsOf(setup, / --((extra|group)[= ][\w-]+|all-(extras|groups|packages))/g);
      const wheelsOnly = isApproved ? '' : ' --no-build';
      return {
        command: `uv lock${wheelsOnly} && uv sync --frozen --inexact --no-compile-bytecode${wheelsOnly} --no-install-workspace${groups}`,
      };
    }
    if (locks.includes('poetry.lock') || setup.includes('poetry install')) {
      const groups = optionsOf(setup, / --((with|extras)[= ][\w,-]+|all-(extras|groups))/g);
      const install = `poetry install --no-root --no-directory${groups}`;
      if (isApproved) return { command: `${POETRY_LOCK} && ${install}` };
      return { command: `${POETRY_LOCK_WHEELS}\n${install} --dry-run | ${UNINSTALL_REPLACED}\n${install}` };
    }
    const mayInstall = (line: string) => (isApproved ? !INCLUDE.test(line) : PLAIN_REQUIREMENT.test(line));
    const wanted = changes.flatMap(({ path, before, after }) => {
      const known = pipRequirements(path, before);
      return pipRequirements(path, after ?? '').filter((line) => !known.includes(line) && mayInstall(line));
    });
    if (wanted.length === 0) return null;
    const indexes = [...base].flatMap(([path, text]) => (path.endsWith('.txt') ? requirementsIn(path, text) : []));
    const lines = [
      ...indexes.filter((line) => /^(-[if] |--((extra-)?index-url|find-links|no-index|trusted-host))/.test(line)),
      ...wanted,
    ];
    const options = optionsOf(setup, / (--((extra-)?index-url|find-links|trusted-host)[= ][^\s;&|)]+|--no-index)/g);
    const prepare = `printf '%s\\n' ${lines.map(shellWord).join(' ')} > "$TMPDIR/wanted.txt"
      [ -d .venv ] || python3 -m venv --system-site-packages .venv`;
    const request = `${isApproved ? '' : '--only-binary :all: '}-r "$TMPDIR/wanted.txt"${options}`;
    if (setup.includes('uv pip')) return { command: `${prepare}\nuv pip install --no-compile-bytecode ${request}` };
    if (isApproved) return { command: `${prepare}\n.venv/bin/python -m pip install ${request}` };
    // pip lives in the virtualenv, where a wheel could replace it, so with the network it only downloads.
    return {
      command: `${prepare}\n${PIP_WITHOUT_BUILDS} download -d "$TMPDIR/wheels" ${request}`,
      offline: `rm "$TMPDIR/wanted.txt"; .venv/bin/python -m pip install --find-links "$TMPDIR/wheels" ${wanted.map(shellWord).join(' ')}`,
    };
  },

  rust: ({ locks }) => ({ command: `cargo fetch${locks.length > 0 ? '' : ' && rm -f Cargo.lock'}` }),

  go() {
    // Going direct would contact whatever host a module's path names.
    const proxyOnly = `export GOPROXY="$(go env GOPROXY | sed 's/[,|]direct$//')"`;
    return { command: `${proxyOnly}; go list -mod=mod -e -deps -test ./... > /dev/null && go mod download` };
  },

  maven({ setup }) {
    const options = optionsOf(/mvnw? [^;&|]*/.exec(setup)?.[0] ?? '', / (-s|--settings|-P)[= ]?[^\s)]+/g);
    // This goal fetches the test class path and, told to skip, runs none of it. Sibling modules are not built, so
    // they cannot be found: the errors that count are those of the download.
    const fetch = `org.apache.maven.plugins:maven-surefire-plugin:test -DskipTests --batch-mode --fail-never${options}`;
    const maven = setup.includes('./mvnw') ? './mvnw' : 'mvn';
    return { command: `${REMOVE_COMPILED_TESTS}\n! ${maven} ${fetch} 2>&1 | grep 'Could not transfer artifact'` };
  },
};

function nodeInstall({ setup, folder, locks, base }: Job): string {
  const declared = String(
    valueAt(parseManifest('package.json', base.get(join(folder, 'package.json')) ?? ''), 'packageManager'),
  );
  const uses = (name: string, lock: string) =>
    locks.includes(lock) || (locks.length === 0 && (declared.startsWith(name) || setup.includes(`${name} `)));
  const options = optionsOf(setup, / --(registry[= ][^\s;&|)]+|legacy-peer-deps)/g);
  const corepack = /\bcorepack (pnpm|yarn)\b/.test(setup) ? 'corepack ' : '';
  if (uses('pnpm', 'pnpm-lock.yaml')) {
    return `${corepack}pnpm install --ignore-scripts ${locks.length > 0 ? '--no-frozen-lockfile' : '--no-lockfile'}${options}`;
  }
  if (uses('yarn', 'yarn.lock')) {
    const isClassic = !base.has(join(folder, '.yarnrc.yml')) && !/^yarn@[2-9]/.test(declared);
    const flags = isClassic ? `--ignore-scripts --non-interactive${options}` : '--mode=skip-build --no-immutable';
    return `${corepack}yarn install ${flags}`;
  }
  return `npm install --ignore-scripts${locks.length > 0 ? '' : ' --no-package-lock'}${options}`;
}

function pipRequirements(path: string, text: string): string[] {
  if (ecosystemOf(path) !== 'python') return [];
  if (!path.endsWith('.toml')) return requirementsIn(path, text);
  const table = parseManifest(path, text);
  const groups = ['project.optional-dependencies', 'dependency-groups'].flatMap((field) =>
    Object.values(valueAt(table, field) ?? {}),
  );
  return [valueAt(table, 'project.dependencies'), ...groups].flat().filter((line) => typeof line === 'string');
}
