import { execFileSync } from 'node:child_process';
import { byRole, plan, submit, write } from '@capstan/demo';
import { gitIn } from '@capstan/workspace/testing/project';
import { startRegistry } from '@capstan/workspace/testing/registry';
import { expect, test } from 'vitest';
import { BACKLOG, BILLING_RULE, LOGO, TILL } from './testing/backlog.ts';
import { commitInstall } from './testing/install.ts';
import { makeRepository, startRig } from './testing/rig.ts';

const CHECK = 'test/acceptance.test.js';

function competent(call) {
  const { title, paths, kind, noChange, work, check } = Object.values(BACKLOG).find((ticket) =>
    call.text.includes(ticket.title),
  );
  return byRole({
    planner: plan(paths, { document: title, kind, noChange }),
    coder: submit({ summary: title }, ...(work ?? [])),
    checker: check
      ? submit({ summary: title, tests: { files: [CHECK], command: `node --test ${CHECK}` } }, write(CHECK, check))
      : submit({ summary: 'There is no new behaviour to test.' }),
  })(call);
}

test('of 20 ordinary tickets, few reach the inbox and every kind of change reaches its branch', async () => {
  const registry = await startRegistry();
  for (const name of ['ledger', 'printer']) registry.npm(name);
  const repository = makeRepository(TILL);
  const git = (...args) => gitIn(repository, ...args);
  const [rig] = await Promise.all([
    startRig({ reply: competent, env: { npm_config_registry: registry.url } }),
    commitInstall(repository, 'npm', registry),
  ]);
  git('branch', 'release/1.0');
  git('commit', '-q', '--allow-empty', '-m', 'After the release');

  const entries = Object.entries(BACKLOG);
  expect(entries).toHaveLength(20);
  const ids = [];
  for (const [, { title, baseBranch }] of entries) ids.push(await rig.add(repository, { title, baseBranch }));
  const done = {};
  const asked = {};
  for (const [index, [name]] of entries.entries()) {
    done[name] = await rig.settled(ids[index]);
    const { escalation } = done[name].state;
    if (!escalation) continue;
    asked[name] = escalation.concerns?.map(({ kind }) => kind) ?? escalation;
    if (['approval', 'no_change'].includes(escalation.reason)) done[name] = await rig.resolve(done[name], 'approve');
  }
  expect.soft(asked).toEqual({
    // Only prose files can be known to be documentation.
    comment: ['unverified'],
    newDependency: ['new_dependency'],
    alreadyFixed: expect.objectContaining({ reason: 'no_change' }),
  });
  expect.soft(await rig.store.db.escalation.count()).toBe(3);
  expect(Object.keys(done).filter((name) => done[name].status !== 'pr_open')).toEqual(['alreadyFixed']);

  const changes = ({ branch }) => git('diff', '--name-status', `trunk...${branch}`).split('\n');
  const lock = ({ branch }) => JSON.parse(git('show', `${branch}:package-lock.json`));
  expect.soft(changes(done.wideRename)).toHaveLength(30);
  expect.soft(changes(done.deletion)).toEqual(['D\tsrc/legacy.js']);
  expect.soft(changes(done.move)).toContain('R100\tsrc/slug.js\tsrc/text/slug.js');
  expect.soft(git('ls-tree', done.mode.branch, 'bin/total.js')).toMatch(/^100755/);
  expect.soft(execFileSync('git', ['show', `${done.binary.branch}:docs/logo.png`], { cwd: repository })).toEqual(LOGO);
  expect.soft(lock(done.newDependency).packages).toHaveProperty(['node_modules/printer', 'version'], '1.0.0');
  expect.soft(lock(done.versionBump).version).toBe('1.1.0');
  expect.soft(Object.keys(lock(done.droppedDependency).packages)).toEqual(['']);
  expect.soft(changes(done.script)).toEqual(['M\tpackage.json']);
  expect.soft(git('merge-base', 'trunk', done.backport.branch)).toBe(git('rev-parse', 'release/1.0'));

  const toldOfBilling = rig.prompts('coder').filter(({ text }) => text.includes(BILLING_RULE));
  expect(toldOfBilling.map(({ ticket }) => ticket)).toEqual([String(done.nestedRules.id)]);
});
