import { posix } from 'node:path';
import { parse as parseYaml } from 'yaml';
import { jsonOf, parseOrEmpty, stringsOf, tableAt, tomlOf, type Table } from '../tables.ts';
import { found } from './found.ts';
import { isLockFile, isRequirementList } from './paths.ts';
import { CRATES_INDEX, PUBLIC_REGISTRIES, SHARED_HOST } from './registries.ts';
import { requirementsIn } from './requirements.ts';

/** npm also lists funding pages. */
const RESOLVED = /"(?:resolved|version)":\s*"([a-z+]+:\/\/[^"]+)/g;
const ADDRESS = /\b([a-z+]+:\/\/[^\s"',}<]+)/g;
const PUBLIC_SOURCES = new Set([...PUBLIC_REGISTRIES, CRATES_INDEX].map((place) => `source ${place}`));
const LOCKED_FILE = /\b(?:resolved"?|tarball):? "?(file:[^\s",}#]+)/g;

/** Marks a package that the repository itself provides. */
export const LOCAL = 'local copy of ';

/** A host, or a repository where many people share the host. Never the credentials or the version in an address. */
function source(address: string): string {
  const [host = '', ...path] = address.replace(/^[a-z+]+:\/\/([^/]*@)?(codeload\.(?=github\.com\/))?/, '').split('/');
  return `source ${[host, ...path.slice(0, SHARED_HOST.test(host) ? 2 : 0)].join('/').replace(/(\.git)?([#?@].*)?$/, '')}`;
}
const sources = (text: string) => found(text.replace(/(^|\s)#.*/g, ''), ADDRESS).map(source);

/** A lock file spells out what a manifest may shorten. */
const inFull = (range: string) =>
  range
    .replace(/^(github:)?(?=[\w.-]+\/[\w.-]+(#|$))/, 'https://github.com/')
    .replace(/^gitlab:/, 'https://gitlab.com/');

function npmPackage([name, range]: [string, unknown]): string[] {
  if (typeof range !== 'string') return Object.entries(tableAt(range)).flatMap(npmPackage);
  if (/^(workspace:|file:|link:|portal:|\.)/.test(range)) return [`${LOCAL}npm package ${name}`];
  const alias = /^npm:(@?[^@]+)/.exec(range)?.[1];
  if (alias) return [`npm package ${alias}`];
  return [`npm package ${name}`, ...(range.includes('/') ? [source(inFull(range))] : [])];
}

function npmManifest(manifest: Table): string[] {
  const listed = (...tables: unknown[]) =>
    tables.flatMap((table) => Object.entries(tableAt(table))).flatMap(npmPackage);
  const {
    dependencies,
    devDependencies,
    optionalDependencies,
    peerDependencies,
    overrides,
    resolutions,
    catalog,
    catalogs,
  } = manifest;
  // An override pins a package that is already there, unless it swaps in another.
  const swaps = [overrides, resolutions, tableAt(manifest, 'pnpm', 'overrides')]
    .flatMap(leaves)
    .filter(([, range]) => /[:/]/.test(range))
    .map(([name, range]) =>
      range.includes('://') ? source(range) : `source ${range.replace(/(?<=\w)@.*/, '')} for ${name}`,
    );
  return [
    ...listed(dependencies, devDependencies, optionalDependencies, peerDependencies, catalog, catalogs),
    ...swaps,
    ...stringsOf([manifest.name]).map((name) => `${LOCAL}npm package ${name}`),
  ];
}

const leaves = (table: unknown): [string, string][] =>
  Object.entries(tableAt(table)).flatMap(([key, value]): [string, string][] =>
    typeof value === 'string' ? [[key, value]] : leaves(value),
  );

function pythonPackage(requirement: string): string[] {
  const name = /^\s*([A-Za-z0-9][\w.-]*)\s*($|[[(<>=!~;@#\\])/.exec(requirement)?.[1];
  const folder = /^\s*(?:-e +)?(\.\.?\/[^\s[]+)/.exec(requirement)?.[1];
  if (folder) return [`source ${folder}`];
  return [...(name ? [`Python package ${name.toLowerCase().replace(/[-_.]+/g, '-')}`] : []), ...sources(requirement)];
}

function pyproject(manifest: Table): string[] {
  const { project, tool } = manifest;
  const poetry = tableAt(tool, 'poetry');
  const groups = Object.values(tableAt(poetry, 'group')).map((group) => tableAt(group, 'dependencies'));
  const tables = [tableAt(poetry, 'dependencies'), tableAt(poetry, 'dev-dependencies'), ...groups];
  const lists = [
    tableAt(project, 'dependencies'),
    tableAt(project, 'optional-dependencies'),
    tableAt(manifest, 'dependency-groups'),
    tableAt(manifest, 'build-system', 'requires'),
    tableAt(tool, 'uv', 'dev-dependencies'),
  ];
  const folders = leaves([tables, tableAt(tool, 'uv', 'sources')]).flatMap(([key, text]) =>
    key === 'path' ? [`source ${text}`] : [],
  );
  const names = [...lists.flatMap(leaves).map(([, text]) => text), ...tables.flatMap((table) => Object.keys(table))];
  return [
    ...names.flatMap(pythonPackage),
    ...folders,
    ...sources(leaves([tables, poetry.source, tableAt(tool, 'uv')]).join('\n')),
  ];
}

function cargoManifest(manifest: Table): string[] {
  const owners = [manifest, manifest.workspace, ...Object.values(tableAt(manifest, 'target'))];
  const tables = owners.flatMap((owner) =>
    ['dependencies', 'dev-dependencies', 'build-dependencies'].map((key) => tableAt(owner, key)),
  );
  const patches = Object.values(tableAt(manifest, 'patch')).map((table) => tableAt(table));
  return [...tables, ...patches].flatMap((table) =>
    Object.entries(table).flatMap(([name, wanted]) => {
      const { path, package: real, registry, workspace } = tableAt(wanted);
      const crate = `crate ${stringsOf([real])[0] ?? name}`;
      if (workspace) return [];
      if (path) return [patches.includes(table) ? `source of ${crate}, in the repository` : LOCAL + crate];
      return [
        crate,
        ...sources(stringsOf(wanted).join('\n')),
        ...stringsOf([registry]).map((text) => `source ${text}`),
      ];
    }),
  );
}

function goModule(text: string): string[] {
  const required = found(text.replace(/.*\/\/ indirect/g, ''), /([\w.-]+\.\w+(?:\/[\w.~/-]+)?) +v\d/g);
  const replaced = found(text, /=> +(\.\S*)/g).map((folder) => `source ${folder}`);
  return [...required.map((name) => `Go module ${name.replace(/\/v\d+$/, '')}`), ...replaced];
}

function lockFile(path: string, text: string): string[] {
  const addresses = path.endsWith('.json')
    ? found(text, RESOLVED).map(source)
    : sources(text.replace(/^\s*(deprecated|description)\b.*/gm, ''));
  const links = found(text, /"node_modules\/([^"]+)": *\{\s*"resolved": *"[^":]+"/g).map(
    (name) => `${LOCAL}npm package ${name}`,
  );
  return [...addresses, ...links, ...found(text, LOCKED_FILE).map((file) => `source ${file}`)];
}

const READERS: [RegExp, (text: string) => string[]][] = [
  [/^package\.json$/, (text) => npmManifest(jsonOf(text))],
  [/^pnpm-workspace\.yaml$/, (text) => npmManifest(parseOrEmpty(text, parseYaml))],
  [/^(\.npmrc|\.yarnrc(\.yml)?|pip\.conf|uv\.toml)$/, sources],
  [/^pyproject\.toml$/, (text) => pyproject(tomlOf(text))],
  [
    /^Pipfile$/,
    (text) => [
      ...['packages', 'dev-packages'].flatMap((key) => Object.keys(tableAt(tomlOf(text), key))).flatMap(pythonPackage),
      ...sources(text),
    ],
  ],
  [/^go\.mod$/, goModule],
  [/^Cargo\.toml$/, (text) => cargoManifest(tomlOf(text))],
  [
    /^pom\.xml$/,
    (text) => [
      ...found(text, /<(?:dependency|plugin|extension|parent)>([^]*?<\/(?:dependency|plugin|extension|parent)>)/g).map(
        (block) =>
          `Maven artifact ${['groupId', 'artifactId'].flatMap((tag) => found(block, new RegExp(`<${tag}>\\s*([^<\\s]+)`, 'g'))[0] ?? []).join(':')}`,
      ),
      ...found(text, /<(?:pluginR|r)epository>([^]*?)<\/(?:pluginR|r)epository>/g).flatMap(sources),
    ],
  ],
];

function readerOf(path: string): ((text: string) => string[]) | undefined {
  if (isLockFile(path)) return (text) => lockFile(path, text);
  if (isRequirementList(path)) return (text) => requirementsIn(path, text).flatMap(pythonPackage);
  if (/(^|\/)\.cargo\/config(\.toml)?$/.test(path)) return sources;
  return READERS.find(([name]) => name.test(posix.basename(path)))?.[1];
}

export const declaresDependencies = (path: string): boolean => readerOf(path) !== undefined;

/** The packages and package sources that a file names, without their versions. */
export const dependenciesIn = (path: string, text: string | null): string[] =>
  (readerOf(path)?.(text ?? '') ?? []).filter((item) => !PUBLIC_SOURCES.has(item));
