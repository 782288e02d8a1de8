import { parse as parseToml } from 'smol-toml';
import type { Mirror } from '../git/mirror.ts';

/** One commit's files, as text. */
export interface Tree {
  paths: string[];
  has(path: string): boolean;
  read(path: string): Promise<string | null>;
}

export async function openTree(mirror: Mirror, commit: string): Promise<Tree> {
  const paths = (await mirror.listFiles(commit)).map(({ path }) => path);
  const known = new Set(paths);
  return {
    paths,
    has: (path) => known.has(path),
    async read(path) {
      const bytes = known.has(path) ? await mirror.readFile(commit, path) : null;
      return bytes && new TextDecoder().decode(bytes);
    },
  };
}

export function withFiles(tree: Tree, files: { path: string; content: string }[]): Tree {
  const contents = new Map(files.map(({ path, content }) => [path, content]));
  return {
    paths: [...new Set([...tree.paths, ...contents.keys()])],
    has: (path) => contents.has(path) || tree.has(path),
    read: async (path) => contents.get(path) ?? tree.read(path),
  };
}

export type Table = Record<string, unknown>;

const isTable = (value: unknown): value is Table => typeof value === 'object' && value !== null;

/** The table at a path of keys. Empty where there is none. */
export function tableAt(value: unknown, ...keys: string[]): Table {
  const found = keys.reduce((inner, key) => (isTable(inner) ? inner[key] : undefined), value);
  return isTable(found) ? found : {};
}

export const stringsOf = (value: unknown): string[] =>
  Object.values(tableAt(value)).filter((item) => typeof item === 'string');

/** A manifest that does not parse reads as empty: its own tool explains the fault when it runs. */
export function parseManifest(text: string | null, parse: (text: string) => unknown): Table {
  try {
    return tableAt(parse(text ?? ''));
  } catch {
    return {};
  }
}

export const jsonOf = (text: string | null): Table => parseManifest(text, JSON.parse);
export const tomlOf = (text: string | null): Table => parseManifest(text, parseToml);
