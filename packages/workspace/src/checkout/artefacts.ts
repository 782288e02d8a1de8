import { basename, dirname, join } from 'node:path';
import picomatch from 'picomatch';
import { foldersAbove } from '../disk/files.ts';

/** Never source, wherever they are and whatever .gitignore says. Files that are already tracked are not affected. */
export const ARTEFACT_PATTERNS = [
  ...'node_modules .pnpm-store .pnp.* .turbo .next .nyc_output .eslintcache *.tsbuildinfo'.split(' '),
  ...'npm-debug.log* yarn-error.log **/.yarn/install-state.gz **/.yarn/unplugged'.split(' '),
  ...'__pycache__ *.pyc .venv *.egg-info .eggs .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox'.split(' '),
  ...'.coverage .gradle .DS_Store nohup.out'.split(' '),
];

/** Output only when they stand beside a manifest: elsewhere `target` or `coverage` may well be source. */
const BESIDE_MANIFESTS: [output: RegExp, manifests: string[]][] = [
  [/^target$/, ['Cargo.toml', 'pom.xml']],
  [
    /^(dist|coverage|htmlcov|test-results|playwright-report|(coverage|junit|report|test-results)\.(xml|out|tap)|lcov\.info)$/,
    ['package.json', 'pyproject.toml', 'setup.py', 'go.mod', 'Cargo.toml'],
  ],
];
/** A new folder with these in it is a package that happens to be called `coverage` or `dist`. */
const SOURCE = /\.(go|py|rs)$|(?<!\.d)\.tsx?$/;
const REPORT = /^(test-)?reports\/[^/]+\.(xml|tap)$|^junit[^/]*\.xml$/;
/** Cargo and uv write these on any run, even in a project that has chosen to keep no lock file. */
const MANIFEST_OF_LOCK = new Map([
  ['Cargo.lock', 'Cargo.toml'],
  ['uv.lock', 'pyproject.toml'],
]);
/** Tools mark the folders that they own with these. */
const MARKERS = ['pyvenv.cfg', 'CACHEDIR.TAG'];

export interface ArtefactRules {
  /** The `report` setting. */
  report: string | null;
  /** What the repository's set-up made. */
  outputs: string[];
}

/** Drops from new files those that running the project left behind. */
export function withoutArtefacts(
  untracked: string[],
  tracked: ReadonlyMap<string, unknown>,
  rules: ArtefactRules,
): string[] {
  if (untracked.length === 0) return [];
  const fresh = new Set(untracked);
  const isReport = rules.report ? picomatch(rules.report, { dot: true }) : () => false;
  const marked = untracked.filter((path) => MARKERS.includes(basename(path))).map((path) => dirname(path));
  const outputs = new Set([...rules.outputs, ...marked]);
  const verdicts = new Map<string, boolean>();

  const isOutput = (path: string) =>
    outputs.has(path) ||
    BESIDE_MANIFESTS.some(
      ([output, manifests]) =>
        output.test(basename(path)) &&
        manifests.map((name) => join(dirname(path), name)).some((file) => tracked.has(file) || fresh.has(file)) &&
        (basename(path) === 'target' || !untracked.some((file) => file.startsWith(`${path}/`) && SOURCE.test(file))) &&
        ![...tracked.keys()].some((file) => file.startsWith(`${path}/`)),
    );
  const isUnwantedLock = (path: string) => {
    const manifest = MANIFEST_OF_LOCK.get(basename(path));
    return manifest !== undefined && tracked.has(join(dirname(path), manifest));
  };
  const judge = (path: string) => {
    if (!verdicts.has(path)) verdicts.set(path, isOutput(path));
    return verdicts.get(path);
  };
  return untracked.filter(
    (path) =>
      !isReport(path) && !REPORT.test(path) && !isUnwantedLock(path) && ![...foldersAbove(path), path].some(judge),
  );
}
