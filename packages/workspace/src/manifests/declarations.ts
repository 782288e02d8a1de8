import { basename } from 'node:path';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import { parse as parseYaml, stringify as stringifyYaml } from 'yaml';
import { isTable, valueAt, type Table } from '../tables.ts';
import { isLockFile, isRequirementList } from './paths.ts';
import { librariesIn, withLibraries } from './pom.ts';
import { requirementsIn } from './requirements.ts';

const tableOf = (value: unknown): Table => (isTable(value) ? value : {});

const NODE_PACKAGES =
  'dependencies devDependencies optionalDependencies peerDependencies peerDependenciesMeta overrides resolutions pnpm.overrides workspaces';
const PYTHON_PACKAGES =
  'project.dependencies project.optional-dependencies dependency-groups tool.uv.dev-dependencies tool.uv.sources tool.poetry.dependencies tool.poetry.dev-dependencies tool.poetry.group';

/** The fields that a change may set for an install. The others can name a program to run, so they stay the base's. */
const FIELDS: Record<string, { packages: string; labels: string }> = {
  'package.json': { packages: NODE_PACKAGES, labels: 'name version license engines private' },
  'pnpm-workspace.yaml': { packages: 'packages catalog catalogs overrides', labels: '' },
  'pyproject.toml': {
    packages: PYTHON_PACKAGES,
    labels: 'project.name project.version project.requires-python tool.poetry.version',
  },
};

/** Throws when the text is not well formed. */
export function parseManifest(path: string, text: string): Table {
  const clean = text.replace(/^\uFEFF/, '');
  if (clean.trim() === '') return {};
  if (path.endsWith('.json')) return tableOf(JSON.parse(clean));
  if (path.endsWith('.yaml')) return tableOf(parseYaml(clean));
  return /\.toml$|(uv|poetry|Cargo)\.lock$/.test(path) ? parseToml(clean) : {};
}

/** The part of a manifest that names packages. */
export function packagesIn(path: string, text: string): unknown {
  const name = basename(path);
  const table = parseManifest(path, text);
  const fields = FIELDS[name]?.packages.split(' ');
  if (fields) return Object.fromEntries(fields.map((field) => [field, valueAt(table, field)]));
  if (name === 'pom.xml') return librariesIn(text);
  if (name === 'Cargo.toml')
    return { ...table, package: undefined, workspace: { ...tableOf(table.workspace), package: undefined } };
  if (name === 'yarn.lock')
    return text
      .replaceAll(/^(#|\s+(integrity|checksum|resolution: "[^"]+@(npm|workspace|patch):)).*/gm, '')
      .match(/[^\s",]+/g);
  if (name.startsWith('go.')) return text.replaceAll(/\/\/.*/g, '').match(/\S+/g);
  return isLockFile(path) || name.endsWith('.toml') ? table : requirementsIn(path, text);
}

/** The file as an installer may see it, or null for one that it must not see at all. */
export function defused(path: string, before: string, after: string): string | null {
  if (isRequirementList(path)) return null;
  if (basename(path) === 'pom.xml') return before ? withLibraries(before, after) : null;
  const fields = FIELDS[basename(path)];
  if (!fields) return after;

  const [result, changed] = [parseManifest(path, before), parseManifest(path, after)];
  for (const field of `${fields.packages} ${fields.labels}`.trim().split(' ')) {
    const [key = '', ...parents] = field.split('.').toReversed();
    const value = valueAt(changed, field);
    if (value === undefined && valueAt(result, field) === undefined) continue;
    const table = parents.reduceRight((outer, name) => (outer[name] = tableOf(outer[name])), result);
    if (value === undefined) delete table[key];
    else table[key] = value;
  }
  if (path.endsWith('.toml')) return stringifyToml(result);
  // npm gives the lock file the manifest's indentation and line ends.
  const json = () =>
    `${JSON.stringify(result, null, /^[ \t]+(?=")/m.exec(after)?.[0] ?? 2)}\n`.replaceAll(
      '\n',
      after.includes('\r\n') ? '\r\n' : '\n',
    );
  return path.endsWith('.json') ? json() : stringifyYaml(result);
}
