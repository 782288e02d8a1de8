import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Role } from '@capstan/core';
import { expect, test } from 'vitest';
import { redact, SECRET, testWorkbench } from '../testing/workbench.ts';
import { DiffPages } from './diff-pages.ts';
import { useTool } from './toolbox.ts';

function toolsOn(files: Record<string, string | Buffer>, role: Role = 'coder') {
  const { workbench, root, outside } = testWorkbench(files);
  const context = { role, workbench, redact, diffs: new DiffPages([]), signal: new AbortController().signal };
  const use = (name: string, input: object) => useTool({ type: 'call', id: '1', name, input }, context);
  return { use, root, outside, contentOf: (path: string) => readFileSync(join(root, path), 'utf8') };
}

test('no file tool leaves the checkout or enters .git', async () => {
  const { use, root, outside, contentOf } = toolsOn({ '.git/config': 'private', 'a.txt': 'a' });
  const secret = join(outside, 'secret');
  writeFileSync(secret, 'private');
  mkdirSync(`${root}-twin`);
  const links = { file: secret, folder: outside, dangling: join(outside, 'new'), loop: 'loop', meta: '.git' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
  execFileSync('mkfifo', [join(root, 'fifo')]);

  const escapes = [
    '../secret',
    '../checkout-twin/x',
    secret,
    '/sandbox/checkout/../secret',
    'file',
    'folder/secret',
    'folder/new/x',
  ];
  const traps = [
    'dangling',
    'dangling/x',
    'loop',
    'fifo',
    '.git/config',
    'meta/config',
    'sub/.GIT/config',
    'a.txt/x',
    'a\0',
    'x'.repeat(999),
  ];
  for (const path of [...escapes, ...traps]) {
    for (const name of ['read', 'write', 'edit', 'search']) {
      const result = await use(name, { path, content: 'x', old: 'private', new: 'x', pattern: 'private' });
      expect(result.failed, `${name} ${path}`).toBe(true);
    }
  }
  expect(await use('search', { pattern: 'private' })).toMatchObject({ output: 'No matches.' });
  expect(readdirSync(outside).sort()).toEqual(['checkout', 'checkout-twin', 'secret']);
  expect([readFileSync(secret, 'utf8'), contentOf('.git/config')]).toEqual(['private', 'private']);
});

test('links inside the checkout work, and so do paths as commands print them', async () => {
  const { use, root, contentOf } = toolsOn({ 'src/a.txt': 'one' });
  symlinkSync('src', join(root, 'lib'));
  await use('edit', { path: 'lib/a.txt', old: 'one', new: 'two' });
  await use('write', { path: '/sandbox/checkout/new/b.txt', content: 'b' });
  expect([contentOf('src/a.txt'), contentOf('new/b.txt')]).toEqual(['two', 'b']);
});

test.each<Role>(['planner', 'designer', 'design-reviewer', 'code-reviewer'])(
  'the %s cannot edit or write',
  async (role) => {
    const { use, contentOf } = toolsOn({ 'a.txt': 'a' }, role);
    await use('write', { path: 'a.txt', content: 'b' });
    expect((await use('edit', { path: 'a.txt', old: 'a', new: 'b' })).output).toContain('cannot change files');
    expect(contentOf('a.txt')).toBe('a');
  },
);

test('read pages a file, lists a folder, and refuses what it cannot show', async () => {
  const { use, root } = toolsOn({
    'a.txt': '1\n2\n3\n',
    'src/empty': '',
    long: 'x'.repeat(90_000),
    binary: 'a\0',
    huge: '',
  });
  truncateSync(join(root, 'huge'), 2 ** 32);
  const read = async (path: string, range = {}) => (await use('read', { path, ...range })).output;
  expect(await read('a.txt', { offset: null, limit: null })).toBe('1\n2\n3\n');
  expect(await read('a.txt', { offset: 2, limit: 1 })).toBe('2\n[Lines 2-2 of 3. Go on with offset 3.]');
  expect(await read('.')).toBe('a.txt\nbinary\nhuge\nlong\nsrc/\n');
  expect(await read('src/empty')).toBe('[Empty.]');
  expect(await read('long')).toMatch(/^x{40000}\n\[Line 1 of 1 is cut/);
  expect(await read('binary')).toContain('binary');
  expect(await read('huge')).toContain('too many');
});

test('a file that is written anew keeps its CRLF line ends', async () => {
  const { use, contentOf } = toolsOn({ 'a.bat': 'one\r\ntwo\r\n' });
  await use('write', { path: 'a.bat', content: 'one\nthree\n' });
  expect(contentOf('a.bat')).toBe('one\r\nthree\r\n');
});

test('a missed edit shows the nearest lines, and an ambiguous one says where', async () => {
  const { use } = toolsOn({ 'a.js': 'one\ntwo\nconst total = price * count;\nthree\nfour\ntwo\n' });
  const edit = async (old: string) => (await use('edit', { path: 'a.js', old, new: '' })).output;
  expect(await edit('let total = price * count')).toContain('from line 2:\ntwo\nconst total');
  expect(await edit('two')).toContain('lines 2, 6');
});

test('a mask never replaces the secret that it hides', async () => {
  const { use, contentOf } = toolsOn({ env: `user = a\nkey = ${SECRET}\n` });
  const { output: seen } = await use('read', { path: 'env' });
  expect(seen).toBe('user = a\nkey = [masked]\n');
  for (const old of [seen, 'key = [masked]']) {
    expect((await use('edit', { path: 'env', old, new: `${old}!` })).output).toContain('masked;');
  }
  expect((await use('write', { path: 'env', content: 'renamed = [masked]' })).output).toContain('masked;');
  await use('edit', { path: 'env', old: 'user = a', new: 'user = b' });
  expect(contentOf('env')).toBe(`user = b\nkey = ${SECRET}\n`);
});

test('search takes a pattern as a pattern, skips ignored files, and marks a cut', async () => {
  const { use, outside } = toolsOn({
    '.gitignore': 'dist\n',
    'dist/a': '--files',
    '.ci/a': 'x\n--files',
    wiki: `${'word '.repeat(200)}needle`,
    many: 'hit\n'.repeat(200_000),
  });
  writeFileSync(join(outside, '.ignore'), '*');
  expect((await use('search', { pattern: '--files' })).output).toBe('.ci/a:2:--files');
  expect((await use('search', { pattern: 'hit', path: 'many' })).output).toMatch(
    /many:100:hit\n\[100 of more than \d+ matches/,
  );
  expect((await use('search', { pattern: 'needle' })).output).toMatch(/word needle$/);
  expect(await use('search', { pattern: '(' })).toMatchObject({
    failed: true,
    output: expect.stringContaining('regex'),
  });
});

test('run says when there is no output, and bad calls are explained', async () => {
  const { use } = toolsOn({});
  expect((await use('run', { command: 'exit 3' })).output).toBe('[No output. Exit code 3.]');
  expect((await use('run', {})).output).toContain('command');
  expect((await use('constructor', {})).output).toContain('no such tool');
});
