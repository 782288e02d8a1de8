import { dirname, join } from 'node:path';
import { foldersAbove } from '../disk/files.ts';
import { quote } from '../sandbox/services.ts';
import { parseManifest, requirementsIn, valueAt } from './declarations.ts';
import { ecosystemOf, type Ecosystem } from './manifests.ts';
import { PLAIN_REQUIREMENT } from './sources.ts';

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
}

export interface Resolver {
  folder: string;
  command: string;
  /** Files of the repository that the command brings up to date. */
  writes: string[];
}

const LOCK_FILES: Record<Ecosystem, string[]> = {
  node: ['pnpm-lock.yaml', 'yarn.lock', 'package-lock.json', 'npm-shrinkwrap.json'],
  python: ['uv.lock', 'poetry.lock'],
  rust: ['Cargo.lock'],
  go: ['go.mod'],
};
const ROOT_MANIFESTS = { node: 'package.json', python: 'pyproject.toml', rust: 'Cargo.toml', go: 'go.mod' };

/** One command for each project that the changes touch. None of them runs a package's scripts or builds one. */
export function resolversFor(changes: ManifestChange[], project: Project): Resolver[] {
  const resolvers = new Map<string, Resolver>();
  for (const { path } of changes) {
    const ecosystem = ecosystemOf(path);
    if (!ecosystem) continue;
    const locksIn = (folder: string) => LOCK_FILES[ecosystem].filter((name) => project.has(join(folder, name)));
    const unlocked = ecosystem === 'python' || project.has(ROOT_MANIFESTS[ecosystem]) ? '.' : dirname(path);
    const folder = ['.', ...foldersAbove(path)].findLast((above) => locksIn(above).length > 0) ?? unlocked;
    const locks = locksIn(folder);
    const command = COMMANDS[ecosystem]({ ...project, folder, locks, changes });
    const writes = [...locks, ...(ecosystem === 'go' ? ['go.sum'] : [])].map((name) => join(folder, name));
    if (command) resolvers.set(`${ecosystem} ${folder}`, { folder, command, writes });
  }
  return [...resolvers.values()];
}

type Job = Project & { folder: string; locks: string[]; changes: ManifestChange[] };

/** Options of the repository's own set-up that say where packages come from and which ones are wanted. */
const optionsOf = (setup: string, options: RegExp) => (setup.match(options) ?? []).join('');

const COMMANDS: Record<Ecosystem, (job: Job) => string | null> = {
  node({ setup, folder, locks, base }) {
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
  },

  python({ setup, locks, changes, base }) {
    if (locks.includes('uv.lock')) {
      const groups = optionsOf(setup, / --((extra|group)[= ][\w-]+|all-(extras|groups|packages))/g);
      return `uv lock --no-build && uv sync --frozen --inexact --no-build --no-install-workspace${groups}`;
    }
    if (locks.includes('poetry.lock') || setup.includes('poetry install')) {
      const groups = optionsOf(setup, / --((with|extras)[= ][\w,-]+|all-(extras|groups))/g);
      // Poetry 1 updates every package unless it is told not to, and Poetry 2 has no such option.
      const lock = 'poetry lock $(poetry lock --help | grep -om1 -e --no-update)';
      return `${lock} && POETRY_INSTALLER_ONLY_BINARY=:all: poetry install --no-root --no-directory${groups}`;
    }
    const wanted = changes.flatMap(({ path, before, after }) => {
      const known = pipRequirements(path, before);
      return pipRequirements(path, after ?? '').filter((line) => !known.includes(line) && PLAIN_REQUIREMENT.test(line));
    });
    if (wanted.length === 0) return null;
    const indexes = [...base].flatMap(([path, text]) => (path.endsWith('.txt') ? requirementsIn(path, text) : []));
    const lines = [
      ...indexes.filter((line) => /^(-[if] |--((extra-)?index-url|find-links|no-index|trusted-host))/.test(line)),
      ...wanted,
    ];
    const options = optionsOf(setup, / (--((extra-)?index-url|find-links|trusted-host)[= ][^\s;&|)]+|--no-index)/g);
    const install = setup.includes('uv pip') ? 'uv pip' : '.venv/bin/python -m pip';
    return `printf '%s\\n' ${lines.map(quote).join(' ')} > "$TMPDIR/wanted.txt"
      [ -d .venv ] || python3 -m venv --system-site-packages .venv
      ${install} install --only-binary :all: -r "$TMPDIR/wanted.txt"${options}`;
  },

  rust: ({ locks }) => `cargo fetch${locks.length > 0 ? '' : ' && rm -f Cargo.lock'}`,

  go({ folder, has }) {
    if (has(join(folder, 'vendor/modules.txt'))) return null;
    // Going direct would contact whatever host a module's path names.
    const proxyOnly = `export GOPROXY="$(go env GOPROXY | sed 's/[,|]direct$//')"`;
    return `${proxyOnly}; go list -mod=mod -e -deps -test ./... > /dev/null && go mod download`;
  },
};

function pipRequirements(path: string, text: string): string[] {
  if (ecosystemOf(path) !== 'python') return [];
  if (!path.endsWith('.toml')) return requirementsIn(path, text);
  const table = parseManifest(path, text);
  const groups = ['project.optional-dependencies', 'dependency-groups'].flatMap((field) =>
    Object.values(valueAt(table, field) ?? {}),
  );
  return [valueAt(table, 'project.dependencies'), ...groups].flat().filter((line) => typeof line === 'string');
}
