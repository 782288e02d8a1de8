import { NEW_TICKET } from '@capstan/core';
import { startGitHub } from '@capstan/forge/testing/github';
import { claimStep, createTickets, LeaseLostError, loadTicket, registerRepository } from '@capstan/store';
import { createTestStore } from '@capstan/store/testing/store';
import { redactor } from '@capstan/workspace/gates/index';
import { UnreachableError } from '@capstan/workspace/git/remote-faults';
import { createProject, gitIn } from '@capstan/workspace/testing/project';
import { expect, test, vi } from 'vitest';
import { publish } from './publish.ts';

const PASSWORD = 'p@ss<word>#1234';

/** A ticket at its publish step. Git is a folder, and the pull requests are the emulator's. */
async function publishing() {
  const [store, github, project] = await Promise.all([
    createTestStore(),
    startGitHub(),
    createProject({ 'a.txt': '1' }),
  ]);
  const commit = await project.candidate({ 'a.txt': '2' });
  const { id: repositoryId } = await registerRepository(store, project.origin);
  const [id] = await createTickets(store, [{ repositoryId, title: 'Count higher' }], 'lead');
  const step = await store.db.step.create({ data: { ticketId: id, kind: 'publish', spec: { kind: 'publish' } } });
  const facts = { changedTests: [], disabledTests: [] };
  const attempt = {
    summary: `Sign in with ${PASSWORD}.`,
    change: { facts },
    gates: { commit, report: { failures: [], missing: [] } },
  };

  async function run(more = {}) {
    const base = { branch: 'main', commit: project.base };
    const state = { ...NEW_TICKET, status: 'running', phase: 'publish', base, attempt, ...more };
    await store.db.ticket.updateMany({ data: { state } });
    return publish({
      store,
      state,
      config: { env: {} },
      ticket: await loadTicket(store, id),
      lease: await claimStep(store, step.id, 'worker'),
      mirror: project.mirror,
      connection: github.api().connection,
      redact: redactor([PASSWORD]),
      signal: new AbortController().signal,
    });
  }
  return {
    store,
    github,
    commit,
    mirror: project.mirror,
    run,
    expire: () => store.db.step.updateMany({ data: { leaseUntil: new Date(0) } }),
    branches: () => gitIn(project.origin, 'branch', '--list', 'capstan/*'),
    pulls: () => github.by('owner')('GET', 'pulls?state=all'),
  };
}

test('a rate limit is waited out, and an answer lost on the way makes no second pull request', async () => {
  const { github, run, pulls } = await publishing();
  const faults = [
    () => Response.json({ message: 'Slow down' }, { status: 403, headers: { 'retry-after': '1' } }),
    (body) =>
      github
        .by('bot')('POST', 'pulls', JSON.parse(body))
        .then(() => new Response(null, { status: 502 })),
  ];
  github.when(/^POST .*pulls/, ({ body }) => faults.shift()?.(body));
  expect(await run()).toMatchObject({ pullRequest: { number: 1 } });
  const [pull, ...others] = await pulls();
  expect([faults, others]).toEqual([[], []]);
  expect(pull.body).toMatch(/Sign in with (?!p@)/);
});

test('a push is tried again after an outage', async () => {
  const { mirror, run, branches } = await publishing();
  vi.spyOn(mirror, 'push').mockRejectedValueOnce(new UnreachableError('Git could not reach it.'));
  expect(await run()).toMatchObject({ pullRequest: { number: 1 } });
  expect(branches()).toContain('capstan/1-count-higher');
});

test('a refusal goes to a person, with the permission to grant', async () => {
  const { github, run } = await publishing();
  const headers = { 'x-accepted-github-permissions': 'pull_requests=write' };
  github.when(/^POST .*pulls/, () => Response.json({ message: 'Not accessible' }, { status: 403, headers }));
  await expect(run()).rejects.toMatchObject({
    name: 'SetupError',
    message: expect.stringContaining('pull_requests=write'),
  });
});

test('a lease that expires after the push opens no pull request', async () => {
  const { github, run, expire, branches, pulls } = await publishing();
  github.when(/^GET .*pulls\?/, () => expire().then(() => undefined));
  await expect(run()).rejects.toThrow(LeaseLostError);
  expect([branches(), await pulls()]).toEqual([expect.stringContaining('capstan/1-count-higher'), []]);
});

test.each([
  [
    'its lease has expired',
    'queued',
    ({ github, expire }) => github.when(/pulls\/1$/, () => expire().then(() => undefined)),
  ],
  ['its pull request was merged meanwhile', 'merged', ({ github }) => github.by('owner')('PUT', 'pulls/1/merge', {})],
])('a rework is not pushed when %s', async (_, status, happen) => {
  const ticket = await publishing();
  await ticket.github.by('bot')('POST', 'pulls', { title: 'Count higher', head: 'capstan/1', base: 'main' });
  await happen(ticket);
  await expect(ticket.run({ pullRequest: { url: null, number: 1, commit: ticket.commit } })).rejects.toThrow(
    LeaseLostError,
  );
  expect([ticket.branches(), (await loadTicket(ticket.store, 1)).status]).toEqual(['', status]);
});
