import type { Settings } from '@capstan/core';
import { posix } from 'node:path';
import { parse as parseYaml } from 'yaml';
import { jsonOf, parseOrEmpty, tableAt, tomlOf, type Table } from '../tables.ts';
import type { Tree } from '../detect/tree.ts';
import type { Change, FileChange } from './change.ts';
import { linesReachingRunner } from './runner-reach.ts';

const CONFIGURATION =
  /^(capstan\.ya?ml|\.cargo\/config(\.toml)?|\.mvn\/\w+\.config|(pytest|unittest)(\.py|\/__(init|main)__\.py))$|(^|\/)((conftest|sitecustomize|noxfile)\.py|\.?pytest\.(ini|toml)|tox\.ini|(jest|vitest|ava|karma|playwright)\.(config|workspace|setup|conf)\.[\w.]+|\.(mocharc|taprc)[\w.]*|mocha\.opts|node\.config\.json|phpunit\.xml(\.dist)?)$/;
const ALWAYS_RUN = /^((pre|post)?(test|install)|prepare)$/;

const pick = (table: Table, keys: string[]) => keys.flatMap((key) => (key in table ? [[key, table[key]]] : []));
const allOf = (text: string, pattern: RegExp) => text.match(pattern) ?? [];

/** For files that hold other things too, the part that decides how tests run. */
const PARTS: [RegExp, (text: string, commands: string) => unknown[]][] = [
  [
    /^package\.json$/,
    (text, commands) => [
      ...scriptsRunBy(commands, jsonOf(text)),
      ...pick(jsonOf(text), ['jest', 'mocha', 'ava', 'tap', 'c8', 'nyc', 'workspaces']),
    ],
  ],
  [/^pnpm-workspace\.yaml$/, (text) => pick(parseOrEmpty(text, parseYaml), ['packages', 'scriptShell', 'nodeOptions'])],
  [/^\.npmrc$/, (text) => allOf(text, /^\s*(script-shell|node-options|ignore-scripts|workspaces?)\b.*/gm)],
  [/^turbo\.jsonc?$/, (text) => allOf(text, /"[^"]*test[^"]*"\s*:\s*\{[^}]*\}/g)],
  [/^vite\.config\.\w+$/, (text) => allOf(text, /\btest\s*:[^]*/g)],
  [/^pyproject\.toml$/, (text) => pick(tableAt(tomlOf(text), 'tool'), ['pytest', 'tox', 'coverage'])],
  [/^setup\.cfg$/, (text) => allOf(text, /^\[tool:pytest\].*(\r?\n(?!\[).*)*/gm).map((section) => section.trim())],
  [/^Cargo\.toml$/, (text) => allOf(text, /^\s*(test|doctest|harness|autotests|default-members)\s*=.*/gm)],
  [
    /^pom\.xml$/,
    (text) =>
      allOf(
        text.replace(/<version>.*?<\/version>|\s/g, ''),
        /maven-surefire-plugin.*?<\/plugin>|<(skipTests|maven\.test\.[\w.]+)>[^<]*/g,
      ),
  ],
  [
    /^(GNUm|M|m)akefile$/,
    (text, commands) =>
      /\bmake\b/.test(commands) ? allOf(text, /^[\w-]*(test|check)[\w-]* *[:?+=].*(\r?\n\t.*)*/gim) : [],
  ],
];

export const decidesRunner = (path: string): boolean =>
  CONFIGURATION.test(path) || PARTS.some(([name]) => name.test(posix.basename(path)));

/** The part of a file that decides how tests run, in a form that can be compared. Empty for most files. */
export function runnerPart(path: string, text: string | null, { test, quickTest, checks }: Settings): string {
  if (text === null) return '';
  if (CONFIGURATION.test(path)) return `file ${text}`;
  const part = PARTS.find(([name]) => name.test(posix.basename(path)))?.[1](
    text,
    [test, quickTest, ...checks].join('\n'),
  );
  return part?.length ? JSON.stringify(part, (_key, value) => (typeof value === 'bigint' ? String(value) : value)) : '';
}

export async function runnerChanges({ base, files }: Change, settings: Settings): Promise<string[]> {
  const scripts = await filesRunBy(base, settings);
  const changes = ({ path, from = path, status, kind, before, after }: FileChange) => {
    // A new package of a workspace brings its own test script, and takes none away.
    if (status === 'added' && path.endsWith('/package.json')) return false;
    if (scripts.has(from) && kind === 'source') return true;
    const now = runnerPart(path, after, settings);
    return runnerPart(from, before, settings) !== now || (from !== path && now !== '');
  };
  return files.flatMap((file) => (changes(file) ? [file.path] : linesReachingRunner(file)));
}

/** The files that the test command names, itself or through the root package's scripts. */
export async function filesRunBy(tree: Tree, { test, quickTest }: Settings): Promise<Set<string>> {
  const commands = `${test ?? ''}\n${quickTest ?? ''}`;
  const scripts = scriptsRunBy(commands, jsonOf(await tree.read('package.json'))).map(([, script]) => script);
  // Only a program that is run: a file handed to a linter or a compiler is ordinary source.
  const run = [commands, ...scripts]
    .join('\n')
    .matchAll(/(?:^|[;&|]|\b(?:node|tsx|python3?|bash|sh)(?: +--(?!check)\S+)* )\s*(?:\.\/)?([\w./-]+\.\w+)/gm);
  return new Set([...run].map(([, path = '']) => path).filter((path) => tree.has(path)));
}

function scriptsRunBy(commands: string, manifest: Table): [string, string][] {
  const scripts = Object.entries(tableAt(manifest, 'scripts')).map(([name, script]): [string, string] => [
    name,
    String(script),
  ]);
  const reached = new Map<string, string>();
  const follow = (text: string) => {
    const words = text.split(/[\s;&|'"()]+/);
    const isNamed = (name: string) =>
      words.some((word) => word === name || (/:\*+$/.test(word) && name.startsWith(word.replace(/\*+$/, ''))));
    for (const [name, script] of scripts) {
      if (reached.has(name) || !(ALWAYS_RUN.test(name) || isNamed(name) || isNamed(name.replace(/^(pre|post)/, ''))))
        continue;
      reached.set(name, script);
      follow(script);
    }
  };
  follow(commands);
  return [...reached].toSorted(([a], [b]) => a.localeCompare(b));
}
