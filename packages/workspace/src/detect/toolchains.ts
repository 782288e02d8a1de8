import type { Settings } from '@capstan/core';
import semver from 'semver';
import type { Mirror } from '../git/mirror.ts';
import { operatorVariables } from '../host-variables.ts';
import { runProgram } from '../program.ts';
import { SetupError } from '../setup-error.ts';
import { jsonOf, tableAt, tomlOf } from '../tables.ts';
import { openTree, type Tree } from './tree.ts';

interface Toolchain {
  name: string;
  /** The programs that stand for it in a command. */
  programs: string[];
  version: [string, ...string[]];
  /** The file that may ask for a version, and the range that it asks for. */
  wanted?: [string, (text: string) => unknown];
}

const TOOLCHAINS: Toolchain[] = [
  {
    name: 'Node.js',
    programs: ['node', 'npm', 'npx', 'pnpm', 'yarn'],
    version: ['node', '--version'],
    wanted: ['package.json', (text) => tableAt(jsonOf(text), 'engines').node],
  },
  {
    name: 'Python',
    programs: ['python', 'python3', 'poetry'],
    version: ['python3', '--version'],
    wanted: [
      'pyproject.toml',
      (text) => /^(?:requires-python|python) *= *["'].*?(?:>=|~=|\^) *([\d.]+)/m.exec(text)?.[1],
    ],
  },
  {
    name: 'Go',
    programs: ['go'],
    version: ['go', 'version'],
    wanted: ['go.mod', (text) => /^go +([\d.]+)/m.exec(text)?.[1]],
  },
  {
    name: 'Rust',
    programs: ['cargo'],
    version: ['cargo', '--version'],
    wanted: [
      'Cargo.toml',
      (text) =>
        ({ ...tableAt(tomlOf(text), 'package'), ...tableAt(tomlOf(text), 'workspace', 'package') })['rust-version'],
    ],
  },
  {
    name: 'Java',
    programs: ['mvn', './mvnw'],
    version: ['javac', '-version'],
    wanted: ['pom.xml', (text) => /<(?:maven\.compiler\.(?:release|target)|java\.version)>([\d.]+)</.exec(text)?.[1]],
  },
  ...['pnpm', 'yarn', 'uv', 'poetry', 'mvn', 'make'].map((name): Toolchain => ({
    name,
    programs: [name],
    version: [name, '--version'],
  })),
];

const PYTEST: Toolchain = { name: 'pytest', programs: ['pytest'], version: ['python3', '-c', 'import pytest'] };

/** Refuses, before any spend, a repository whose commands need a program that is missing or too old. */
export async function requireToolchains(mirror: Mirror, commit: string, settings: Settings): Promise<void> {
  const commands = [settings.setup, settings.test, settings.quickTest, ...settings.checks].join('\n');
  const starts = commands.matchAll(/(?:^|[;&|(])\s*(?:\w+=\S*\s+)*([\w./-]+)/gm);
  const programs = new Set([...starts].map(([, program]) => program));
  const needed = TOOLCHAINS.filter(
    // uv brings its own Python.
    (tool) => tool.programs.some((program) => programs.has(program)) && !(tool.name === 'Python' && programs.has('uv')),
  );
  if (!settings.setup && /-m pytest\b/.test(commands)) needed.push(PYTEST);
  const tree = await openTree(mirror, commit);
  const problems = (await Promise.all(needed.map((tool) => problemWith(tool, tree)))).filter(Boolean);
  if (problems.length > 0) throw new SetupError(problems.join('\n'));
}

/** Only what sufficed is remembered, so that installing a toolchain takes effect without a restart. */
const sufficed = new Set<string>();

async function problemWith(
  { name, version: [program, ...flags], wanted }: Toolchain,
  tree: Tree,
): Promise<string | null> {
  const range = wanted?.[1]((await tree.read(wanted[0])) ?? '');
  const oldest = typeof range === 'string' && semver.validRange(range) ? semver.minVersion(range) : null;
  const key = `${name} ${oldest?.version} ${process.env.PATH}`;
  if (sufficed.has(key)) return null;

  const env = operatorVariables(/^(HOME|\w+_(HOME|ROOT|DIR))$/);
  const result = await runProgram(program, flags, { env, timeoutMs: 60_000 }).catch(() => null);
  // One that is too slow to answer is there all the same.
  if (!result || result.exitCode) {
    return `This repository needs ${name}, which the worker does not have: install it on the worker's PATH, or set other commands in capstan.yml.`;
  }
  const installed = semver.coerce(result.stdout.toString() + result.stderr);
  if (oldest && installed && semver.lt(installed, oldest)) {
    return `${wanted?.[0]} needs ${name} ${oldest.version} or later, and the worker has ${installed.version}: install a newer one on the worker's PATH.`;
  }
  sufficed.add(key);
  return null;
}
