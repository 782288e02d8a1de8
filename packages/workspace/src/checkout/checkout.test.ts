import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createProject, gitIn, outputOf, sh, writeAll } from '../testing/project.ts';

const pathsOf = (files: { path: string }[]) => files.map(({ path }) => path);

describe.each(['bubblewrap', 'none'] as const)('with the sandbox %s', (sandbox) => {
  test('commands see the commit, its history and their own changes', async () => {
    const project = await createProject({ 'a.txt': 'one\n' }, { sandbox, settings: { env: { LEVEL: 3 } } });
    const checkout = await project.checkout(await project.candidate({ 'a.txt': 'two\n' }));
    const output = await outputOf(
      checkout,
      'echo three > a.txt; git log --format=%s; git diff | tail -2; echo $LEVEL > /dev/stderr',
    );
    expect(output).toBe('Candidate\nFirst\n-two\n+three\n3');
    expect(await checkout.changedPaths()).toEqual(['a.txt']);
  });

  test('a command returns without waiting for what it left running', async () => {
    const checkout = await (await createProject({ a: '' }, { sandbox })).checkout();
    expect(await sh(checkout, 'sleep 1000 & echo done; exit 3')).toMatchObject({
      exitCode: 3,
      output: 'done\n',
      timedOut: false,
    });
  });
});

test('deletions, renames, modes, links, binary files, line ends and odd names reach the commit and the next checkout', async () => {
  const project = await createProject({
    '.gitattributes': '*.txt text=auto\n',
    'gone.txt': 'gone\n',
    'old.md': 'a line that is long enough to be followed\n',
    'run.sh': 'true\n',
    'folder/file': 'x',
    plain: 'becomes a link\n',
  });
  const checkout = await project.checkout();
  const odd = ['-rf', 'a b\t"c"', 'line\nbreak', ':(glob)*', 'é🙂'];
  writeAll(checkout.root, {
    ...Object.fromEntries(odd.map((name) => [name, name])),
    'dos.txt': 'a\r\nb\r\n',
    'pic.bin': Buffer.of(0, 255),
  });
  await sh(
    checkout,
    `rm -r gone.txt folder; echo y > folder; mv old.md new.md; chmod +x run.sh; ln -sf new.md plain; echo z > $'caf\\xe9'`,
  );
  const sha = await checkout.commit({ parents: [project.base], message: 'All sorts' });

  const diff = await project.mirror.diff(project.base, sha);
  const of = (name: string) => diff.find(({ path }) => path === name);
  expect(of('gone.txt')).toMatchObject({ status: 'deleted', removed: 1 });
  expect(of('new.md')).toMatchObject({ status: 'renamed', from: 'old.md' });
  expect(of('pic.bin')).toMatchObject({ status: 'added', binary: true });
  expect(of('plain')?.patch).toContain('new file mode 120000');
  expect(of('run.sh')?.patch).toContain('new mode 100755');
  expect(of('é🙂')?.patch).toContain('+é🙂');
  expect(pathsOf(diff)).toEqual(expect.arrayContaining([...odd, 'folder', 'folder/file']));

  await checkout.release();
  const next = await project.checkout(sha);
  expect(readFileSync(join(next.root, 'dos.txt'), 'utf8')).toBe('a\r\nb\r\n');
  expect(await outputOf(next, `./run.sh && cat $'caf\\xe9' && git status --short`)).toBe('z');
});

test('artefacts stay out of a commit, with or without a .gitignore, and source of a like name stays in', async () => {
  const project = await createProject(
    { 'Cargo.toml': '', '.gitignore': '*.tmp\n' },
    { settings: { report: 'out/*.xml' } },
  );
  const checkout = await project.checkout();
  const before = await checkout.fingerprint();
  const artefacts =
    'x.tmp node_modules/a/b.js p/__pycache__/a.pyc .venv/bin/python env/pyvenv.cfg env/lib/a.py target/debug/a Cargo.lock a.egg-info/PKG-INFO out/r.xml junit.xml coverage/lcov.info';
  writeAll(checkout.root, Object.fromEntries(artefacts.split(' ').map((path) => [path, 'x'])));
  expect(await checkout.fingerprint()).toBe(before);

  writeAll(checkout.root, { 'src/target/mod.rs': 'x', 'dist/mod.rs': 'x', 'new/Cargo.lock': 'x' });
  expect(await checkout.fingerprint()).not.toBe(before);
  const sha = await checkout.commit({ parents: [project.base], message: 'Source' });
  expect(pathsOf(await project.mirror.diff(project.base, sha))).toEqual([
    'dist/mod.rs',
    'new/Cargo.lock',
    'src/target/mod.rs',
  ]);
});

test('`keep` and `only` choose what is committed', async () => {
  const project = await createProject({ a: '1', b: '1', c: '1', '.gitignore': 'ignored\n' });
  const checkout = await project.checkout();
  writeAll(checkout.root, { a: '2', b: '2', c: null, d: '2', ignored: '2' });
  const changed = async (choice: object) =>
    pathsOf(
      await project.mirror.diff(
        project.base,
        await checkout.commit({ parents: [project.base], message: 'm', ...choice }),
      ),
    );
  expect(await changed({ keep: ['b', 'c', 'd'] })).toEqual(['a']);
  expect(await changed({ only: ['./b', 'ignored', '../outside'] })).toEqual(['b', 'ignored']);
});

test('a change too large to store is refused by name', async () => {
  const project = await createProject({ a: '' });
  const checkout = await project.checkout();
  await sh(checkout, 'truncate -s 200M dump.db');
  await expect(checkout.commit({ parents: [project.base], message: 'm' })).rejects.toThrow(/dump\.db.*\.gitignore/);
});

test('a reused checkout holds nothing of its last user, in files or in git objects', async () => {
  const project = await createProject({ 'src/a.txt': 'base\n', 'src/b.txt': 'base\n' });
  const candidate = await project.candidate({ 'src/a.txt': 'solution\n' });
  const coder = await project.checkout(candidate);
  await sh(
    coder,
    'mkdir src/.git; for f in src/.git/x ~/x /tmp/x /sandbox/scratch/x; do cp src/a.txt $f; done; mkfifo src/.gitignore',
  );
  await sh(coder, 'cp -p src/b.txt /tmp/b; echo evil > src/b.txt; touch -r /tmp/b src/b.txt; chmod 500 src');
  await coder.release();

  const checker = await project.checkout();
  expect(checker.root).toBe(coder.root);
  expect(await outputOf(checker, 'find src ~ /tmp/x /sandbox/scratch -mindepth 1 2>/dev/null | sort; cat src/*')).toBe(
    'src/a.txt\nsrc/b.txt\nbase\nbase',
  );
  const held = await outputOf(checker, "git cat-file --batch-all-objects --batch-check='%(objectname)' | sort");
  expect(held).toBe(await outputOf(checker, 'git rev-list --objects HEAD | cut -c1-40 | sort'));
  expect(held).not.toContain(candidate);
});

test('history follows the base forwards, and is dropped when the base goes back', async () => {
  const project = await createProject({ a: '1' });
  await (await project.checkout()).release();
  const later = await project.commit({ a: '2' }, 'Later');
  const forward = await project.checkout(later, later);
  expect(await outputOf(forward, 'git fsck 2>/dev/null && git log --format=%s')).toBe('Later\nFirst');
  await forward.release();
  expect((await sh(await project.checkout(), `git cat-file -e ${later}`)).exitCode).not.toBe(0);
});

test('a long history is cut short, and still sound', async () => {
  const project = await createProject({ a: '1' });
  gitIn(project.origin, '-c', 'alias.many=!for i in $(seq 110); do git commit -q --allow-empty -m $i; done', 'many');
  const tip = await project.commit({ a: '2' });
  expect(await outputOf(await project.checkout(tip, tip), 'git fsck 2>/dev/null && git rev-list --count HEAD')).toBe(
    '100',
  );
});

test('nothing in the tree makes git run a program on the host', async () => {
  const project = await createProject({ 'src/a.txt': '1' });
  const checkout = await project.checkout();
  const planted = join(project.folder, 'ran');
  const config = `[core]\nfsmonitor = touch ${planted}\n[filter "x"]\nclean = touch ${planted}\n[diff "x"]\ntextconv = touch ${planted}\n`;
  await sh(
    checkout,
    `for d in nested src; do git init -q $d; echo '${config}' >> $d/.git/config; done; echo 2 > nested/b.txt`,
  );
  writeAll(checkout.root, { '.git/config': config, '.gitattributes': '* filter=x diff=x\n', 'src/a.txt': '2' });

  await checkout.fingerprint();
  const sha = await checkout.commit({ parents: [project.base], message: 'm' });
  expect(pathsOf(await project.mirror.diff(project.base, sha))).toEqual([
    '.gitattributes',
    'nested/b.txt',
    'src/a.txt',
  ]);
  expect(existsSync(planted)).toBe(false);
});

test('files are never written through a link', async () => {
  const project = await createProject({ a: '' });
  const checkout = await project.checkout();
  await sh(checkout, `ln -s ${project.origin} tests; ln -sf ${project.origin}/a a`);
  await checkout.writeFiles([
    { path: 'tests/new', content: 'x' },
    { path: 'a', content: 'x' },
  ]);
  expect(await outputOf(checkout, 'cat tests/new a')).toBe('xx');
  expect(gitIn(project.origin, 'status', '--short')).toBe('');
  await expect(checkout.writeFiles([{ path: '../out', content: '' }])).rejects.toThrow('not a path inside');
});

test('a damaged idle checkout is replaced, and a deleted one can still be released', async () => {
  const project = await createProject({ a: '1' });
  const first = await project.checkout();
  await first.release();
  rmSync(first.root, { recursive: true });
  const second = await project.checkout();
  expect(readdirSync(second.root)).toContain('a');
  rmSync(project.home, { recursive: true });
  await expect(second.release()).resolves.toBeUndefined();
});
