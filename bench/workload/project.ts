import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { bareEnvironment, start } from '../rig/machine.ts';

export interface Size {
  name: string;
  files: number;
  fileBytes: number;
  /** How many files the planner reads, and how many of those every later turn must have seen whole. */
  explored: number;
  needed: number;
  designBytes: number;
}

export const SMALL: Size = { name: 'small', files: 40, fileBytes: 3000, explored: 3, needed: 2, designBytes: 800 };
export const MEDIUM: Size = { name: 'medium', files: 205, fileBytes: 8000, explored: 5, needed: 3, designBytes: 1500 };
export const LARGE: Size = { name: 'large', files: 900, fileBytes: 20_000, explored: 9, needed: 6, designBytes: 5000 };

const FILES_IN_A_FOLDER = 20;
export const SYMBOL = 'roundingRule';
export const TEST_COMMAND = 'npm test';

export interface SourceFile {
  path: string;
  /** Each is unique in the project, so a prompt that holds them all holds the file. */
  lines: string[];
}

export type Project = Awaited<ReturnType<typeof createProject>>;

/** The one line that a coder changes, as it stands after so many rounds. */
export const editedLine = (round: number): string => `export const precision = ${round};`;

export const prose = (subject: string, bytes: number): string =>
  `${subject}: totals are rounded once, after tax, and each caller keeps its signature. `.repeat(bytes).slice(0, bytes);

/** A git repository with a passing test, and a ticket for it. */
export async function createProject(folder: string, size: Size) {
  const files = Array.from({ length: size.files }, (_, index) => sourceFile(index, size));
  const [target] = files;
  if (!target) throw new Error('A project needs a file');
  const contents = {
    ...Object.fromEntries(files.map(({ path, lines }) => [path, `${lines.join('\n')}\n`])),
    [target.path]: `${[...target.lines, editedLine(0)].join('\n')}\n`,
    'package.json': JSON.stringify({ name: 'billing', type: 'module', scripts: { test: 'node --test' } }),
    'test/precision.test.js': testThat(target.path, 'is a number', 'precision >= 0'),
  };
  for (const [path, content] of Object.entries(contents)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
  await commitAll(folder);
  return {
    folder,
    size,
    files,
    target: target.path,
    explored: files.slice(0, size.explored),
    needed: files.slice(0, size.needed),
    ticket: { title: 'Raise the precision of totals', body: prose('Wanted', 400) },
  };
}

export const git = (folder: string, ...args: string[]) =>
  start('git', ['-c', 'gc.auto=0', ...args], folder, bareEnvironment(folder));

export async function commitAll(folder: string): Promise<void> {
  await git(folder, 'init', '-q', '-b', 'main');
  await git(folder, 'add', '.');
  await git(folder, '-c', 'user.name=Bench', '-c', 'user.email=bench@localhost', 'commit', '-qm', 'First');
}

export const testThat = (path: string, name: string, condition: string): string =>
  [
    "import assert from 'node:assert/strict';",
    "import { test } from 'node:test';",
    `import { precision } from '../${path}';`,
    `test('the precision ${name}', () => assert.ok(${condition}));\n`,
  ].join('\n');

function sourceFile(index: number, { fileBytes, explored }: Size): SourceFile {
  const lineAt = (line: number) => `export const rate${index}_${line} = (net) => net * ${line};`;
  const lines = Array.from({ length: Math.round(fileBytes / (lineAt(100).length + 1)) }, (_, line) => lineAt(line));
  if (index < explored) lines.unshift(`export const ${SYMBOL} = ${index};`);
  return { path: `src/area${Math.floor(index / FILES_IN_A_FOLDER)}/module${index}.js`, lines };
}
