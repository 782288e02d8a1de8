import { randomUUID } from 'node:crypto';
import { blockers } from '@capstan/forge/findings';
import { applyCommand } from '@capstan/store';
import { createProject, gitIn, writeAll } from '@capstan/workspace/testing/project';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { makeRepository, startRig, until } from '../testing/rig.ts';
import { cart, codes, RIGHT, SHOP, shopScript } from '../testing/shop.ts';
import { openForge } from './open-forge.ts';

function commitOn(folder, branch, files) {
  gitIn(folder, 'switch', '-q', branch);
  writeAll(folder, files);
  gitIn(folder, 'add', '-A');
  gitIn(folder, 'commit', '-q', '-m', `By a person, ${randomUUID()}`);
  const sha = gitIn(folder, 'rev-parse', 'HEAD');
  gitIn(folder, 'switch', '-q', 'trunk');
  return sha;
}

describe('a branch', () => {
  async function published() {
    const { origin, mirror } = await createProject({ 'a.txt': 'one\n' });
    const branch = `capstan/${randomUUID()}`;
    gitIn(origin, 'branch', branch);
    commitOn(origin, branch, { 'a.txt': 'two\n' });
    const commit = commitOn(origin, branch, { 'b.txt': 'new\n' });
    const fetch = vi.spyOn(mirror, 'fetch');
    const followed = { branch, baseBranch: 'trunk', commit, number: null, requestKeys: [] };
    const look = () => openForge(null, { mirror }).follow(followed);
    return { origin, branch, look, fetch, git: (...words) => gitIn(origin, ...words) };
  }

  test.each([
    ['a fast-forward', false, ({ git, branch }) => git('merge', '--ff-only', branch)],
    ['a merge commit', true, ({ git, branch }) => git('merge', '--no-edit', branch)],
    ['a rebase', true, ({ git, branch }) => git('cherry-pick', `trunk..${branch}`)],
    ['a squash', true, ({ git, branch }) => [git('merge', '--squash', branch), git('commit', '-m', 'Squashed')]],
  ])('is seen to be merged by %s, though it is gone and the base has moved on', async (_, diverged, merge) => {
    const project = await published();
    if (diverged) commitOn(project.origin, 'trunk', { 'c.txt': 'other work\n' });
    expect(await project.look()).toMatchObject({ state: 'open' });
    merge(project);
    project.git('branch', '-D', project.branch);
    commitOn(project.origin, 'trunk', { 'a.txt': 'three\n' });
    expect(await project.look()).toEqual({ state: 'merged' });
  });

  test('is fetched only when it or its base has moved', async () => {
    const { origin, look, fetch } = await published();
    for (let i = 0; i < 3; i++) expect(await (await look()).requests()).toEqual([]);
    expect(fetch).toHaveBeenCalledTimes(1);
    commitOn(origin, 'trunk', { 'a.txt': 'in the way\n' });
    expect(await (await look()).requests()).toMatchObject([{ source: 'conflict' }]);
    expect(fetch).toHaveBeenCalledTimes(2);
  });

  test('is closed a minute after it is deleted with no merge', async () => {
    const { git, branch, look } = await published();
    await look();
    git('branch', '-D', branch);
    vi.setSystemTime(Date.now() + 3_600_000);
    onTestFinished(() => void vi.useRealTimers());
    expect(await look()).toMatchObject({ state: 'open' });
    vi.setSystemTime(Date.now() + 61_000);
    expect(await look()).toEqual({ state: 'closed' });
  });
});

test("a conflict is resolved over a person's commit, and a merge during the next rework stops its call", async () => {
  const resolved = `// In cents.\n${RIGHT}`;
  const coder = ({ round }) => [codes(RIGHT), codes(resolved), { text: 'Thinking', streamMs: 3_600_000 }][round - 1];
  const rig = await startRig({ reply: shopScript({ coder }) });
  const repository = makeRepository(SHOP);
  const { id, branch } = await rig.run(repository, { settings: { checker: false, reviewers: ['correctness'] } });

  const theirs = commitOn(repository, branch, { 'NOTES.md': 'By a person\n' });
  const base = commitOn(repository, 'trunk', { 'src/cart.js': `// In cents.\n${cart('price - 2 * discount')}` });
  await until(() => rig.prompts('coder').length === 2);
  expect((await rig.settled(id)).status).toBe('pr_open');
  expect(gitIn(repository, 'rev-parse', `${branch}^@`).split('\n')).toEqual([theirs, base]);
  expect(`${gitIn(repository, 'show', `${branch}:src/cart.js`)}\n`).toBe(resolved);
  expect(await rig.events({ id }, 'tests_run')).toHaveLength(2);

  const requests = [{ key: 'person/1', source: 'review', findings: blockers('', 'Round it.') }];
  await applyCommand(rig.store, id, { type: 'request_changes', requests }, 'lead');
  await until(() => rig.prompts('coder').length === 3);
  gitIn(repository, 'merge', '-q', branch);
  await until(() => rig.log().includes('step stopped'));
  expect((await rig.ticket(id)).status).toBe('merged');
  expect(rig.model.calls.at(-1)).toMatchObject({ role: 'coder', round: 3 });
});
