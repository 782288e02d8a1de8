import { startGitHub } from '@capstan/forge/testing/github';
import { createTickets, registerRepository } from '@capstan/store';
import { saveConnection } from '@capstan/store/forge/connections';
import { claimWatches, pollSoon, readWatch } from '@capstan/store/forge/watches';
import { createTestStore } from '@capstan/store/testing/store';
import { openWorkspace } from '@capstan/workspace';
import { temporaryFolder } from '@capstan/workspace/testing/project';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { accessTo } from './access.ts';
import { pollRepository } from './poll.ts';

async function watched() {
  const [store, github] = await Promise.all([createTestStore(), startGitHub()]);
  const { id } = await registerRepository(store, github.address);
  await saveConnection(store, id, github.api().connection);
  const workspace = openWorkspace({ home: temporaryFolder(), sandbox: 'bubblewrap' });
  const host = { store, workspace, config: { env: {} }, log: pino({ enabled: false }) };
  const due = () => store.db.watch.updateMany({ data: { dueAt: new Date(0) } });
  const claim = async () => (await due(), await claimWatches(store, 1))[0];
  const poll = async (watch?) => pollRepository(host, watch ?? (await claim()), new AbortController().signal);
  async function label(title) {
    const { number } = await github.by('writer')('POST', 'issues', { title });
    await github.by('writer')('POST', `issues/${number}/labels`, { labels: ['capstan'] });
  }
  return { store, github, id, due, claim, poll, label };
}

const writes = (github) => github.received.filter(({ method }) => method !== 'GET');

test('of many workers, one polls a repository at a time', async () => {
  const { store, due, claim, poll } = await watched();
  await due();
  const claims = (await Promise.all(Array.from({ length: 8 }, () => claimWatches(store, 1)))).flat();
  expect(claims).toHaveLength(1);
  expect(await claim()).toBeUndefined();
  await poll(claims[0]);
  expect(await claimWatches(store, 1)).toHaveLength(1);
});

test('an issue makes one ticket and one comment, and that comment starts nothing', async () => {
  const { store, github, poll, label } = await watched();
  await label('Discount');
  for (let i = 0; i < 3; i++) await poll();
  expect(await store.db.ticket.findMany()).toMatchObject([{ title: 'Discount', status: 'queued', lastSeq: 1 }]);
  expect(writes(github)).toHaveLength(1);
  expect(github.received.at(-1).status).toBe(304);
});

test('a worker whose lease expires in the middle of a poll does not comment', async () => {
  const { store, github, poll, label } = await watched();
  await label('Discount');
  github.when(/^GET .*\/comments/, () =>
    store.db.watch.updateMany({ data: { leaseUntil: new Date(0) } }).then(() => undefined),
  );
  await poll();
  expect(github.received.at(-1).url).toContain('/comments');
  expect(writes(github)).toEqual([]);
});

test('an issue that cannot be read holds up no other, and is reported until it can', async () => {
  const { store, github, id, poll, label } = await watched();
  await label('First');
  await label('Second');
  let broken = true;
  github.when(/issues\/1\/events/, () => (broken ? Response.json({ message: 'Oops' }, { status: 500 }) : undefined));
  await poll();
  expect(await store.db.ticket.findMany()).toMatchObject([{ title: 'Second' }]);
  expect((await readWatch(store, id)).problem).toMatch(/answered 500 to GET .*issues\/1\/events/);
  broken = false;
  await poll();
  expect([await store.db.ticket.count(), (await readWatch(store, id)).problem]).toEqual([2, null]);
});

test('a rate limit ends the poll, and not even a webhook starts another before its end', async () => {
  const { store, github, id, claim, poll } = await watched();
  github.when(/./, () => Response.json({ message: 'Slow down' }, { status: 403, headers: { 'retry-after': '600' } }));
  await poll();
  await pollSoon(store, id);
  expect(await claim()).toBeUndefined();
  expect(github.received).toHaveLength(1);
});

test('labelling an issue that was imported queues that draft', async () => {
  const { store, id, poll, label } = await watched();
  await createTickets(store, [{ repositoryId: id, title: 'Discount', sourceKey: 'github:#1', draft: true }], 'lead');
  await label('Discount');
  await poll();
  expect(await store.db.ticket.findMany()).toMatchObject([{ id: 1, status: 'queued' }]);
});

test("git is given the forge's token only for the forge's own host", async () => {
  const { store, github, id } = await watched();
  const credentialsFor = async (address) => (await accessTo(store, { id, address })).credentials;
  expect(await credentialsFor(github.address)).toEqual({ token: 'token-of-bot' });
  expect(await credentialsFor('https://mirror.example.com/owner/shop.git')).toBeNull();
});
