export type Ecosystem = 'node' | 'python' | 'rust' | 'go' | 'maven';

const LOCK_FILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go(\.work)?\.sum|(yarn|bun|uv|poetry|pdm|Pipfile|Cargo|Gemfile|composer)\.lock)$/;
const REQUIREMENTS_FILE = /(requirements|constraints)([^/]*|\/[^/]+)\.(txt|in)$/;

/** Files that say which packages a project needs, lock files among them. */
const MANIFESTS: [Ecosystem, RegExp][] = [
  ['node', /(^|\/)(package\.json|package-lock\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock)$/],
  ['python', /(^|\/)(pyproject\.toml|setup\.(py|cfg)|(uv|poetry)\.lock)$/],
  ['python', new RegExp(`${REQUIREMENTS_FILE.source}(?<=txt)`)],
  ['rust', /(^|\/)Cargo\.(toml|lock)$/],
  ['go', /(^|\/)go\.(mod|sum)$/],
  ['maven', /(^|\/)pom\.xml$/],
];

export const ecosystemOf = (path: string): Ecosystem | undefined => MANIFESTS.find(([, name]) => name.test(path))?.[0];
export const isManifest = (path: string): boolean => ecosystemOf(path) !== undefined;

/** One from which Capstan adds no packages. */
export const isUninstalledManifest = (path: string): boolean =>
  /(^|\/)(Pipfile|Gemfile|build\.gradle(\.kts)?)$/.test(path) || (REQUIREMENTS_FILE.test(path) && path.endsWith('.in'));

export const isLockFile = (path: string): boolean => LOCK_FILE.test(path);

/** Python's manifests that hold a plain list of requirements. */
export const isRequirementList = (path: string): boolean =>
  REQUIREMENTS_FILE.test(path) || /(^|\/)setup\.(py|cfg)$/.test(path);

/** Files that say where packages come from and which tools install them. The base's are always the ones in force. */
export const isInstallerConfiguration = (path: string): boolean =>
  /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs|(uv|poetry)\.toml|\.cargo\/config(\.toml)?|\.mvn\/[^/]+\.(xml|config)|go\.work|rust-toolchain(\.toml)?|\.(python|node)-version|\.tool-versions)$/.test(
    path,
  );
