import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { plan, read, run, inOrder, submit, write } from '@capstan/demo';
import { applyCommand, putSecret, registerRepository, secretNames } from '@capstan/store';
import { gitIn } from '@capstan/workspace/testing/project';
import { expect, onTestFinished, test } from 'vitest';
import { FAULT_POINTS } from './fault-points.ts';
import { DUMMY_KEY, makeRepository, startRig, until } from './testing/rig.ts';
import { codes, RIGHT, SHOP, shopScript } from './testing/shop.ts';

/** Saves each test the wait for a dead worker's lease. The chaos run waits for real ones. */
const expireLeases = ({ store }) =>
  store.db.step.updateMany({ where: { status: 'running' }, data: { leaseUntil: new Date(0) } });

const REPEATED_TURNS = { reply_received: 1, commit_made: 1 };

test.each(FAULT_POINTS)('a worker killed at %s is followed by another, with a home of its own', async (point) => {
  const rig = await startRig({ reply: shopScript(), env: { CAPSTAN_FAULT_POINT: point } });
  const repository = makeRepository(SHOP);
  const id = await rig.add(repository, { settings: { checker: false } });
  expect(await rig.workers[0].exited).toEqual([null, 'SIGKILL']);
  await expireLeases(rig);
  rig.startWorker({ CAPSTAN_FAULT_POINT: '' });

  const ticket = await rig.settled(id);
  expect(ticket.status).toBe('pr_open');
  expect(gitIn(repository, 'branch', '--list', 'capstan/*')).toBe(ticket.branch);
  expect(gitIn(repository, 'rev-list', '--count', `trunk..${ticket.branch}`)).toBe('1');
  expect(rig.model.calls).toHaveLength(4 + (REPEATED_TURNS[point] ?? 0));
  await until(async () => (await rig.ticket(id)).heldUsd.isZero());
  const estimated = await rig.store.db.call.count({ where: { status: 'estimated' } });
  expect(estimated).toBe(Number(point === 'hold_taken' || point === 'reply_received'));
  expect((await rig.ticket(id)).spentUsd.toNumber()).toBeGreaterThan(rig.model.spent() - 1e-9);
});

test('a ticket passes between workers at every step', async () => {
  const rig = await startRig({ reply: shopScript(), workers: 0 });
  const id = await rig.add(makeRepository(SHOP), { settings: { checker: false, reviewers: ['correctness'] } });
  while ((await rig.ticket(id)).status !== 'pr_open')
    await rig.startWorker({ CAPSTAN_FAULT_POINT: 'result_stored' }).exited;
  const workers = (await rig.store.db.step.findMany()).map(({ worker }) => worker);
  expect([new Set(workers).size, rig.model.calls.length]).toEqual([7, 3]);
});

test('a step that kills every worker goes to a person', async () => {
  const rig = await startRig({ reply: shopScript(), workers: 0 });
  const id = await rig.add(makeRepository(SHOP), { settings: { caps: { expiredLeases: 2 } } });
  for (const _ of [1, 2]) {
    await rig.startWorker({ CAPSTAN_FAULT_POINT: 'hold_taken' }).exited;
    await expireLeases(rig);
  }
  rig.startWorker();
  expect((await rig.settled(id)).state.escalation.reason).toBe('crashed');
});

test('SIGTERM lets the turn under way finish, and starts no other', async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const rig = await startRig({ reply: shopScript({ planner: () => held }) });
  const id = await rig.add(makeRepository(SHOP));
  await until(() => rig.model.calls.length > 0);
  rig.workers[0].child.kill('SIGTERM');
  await until(() => rig.log().includes('draining'));
  release(plan(['src/cart.js']));

  expect(await rig.workers[0].exited).toEqual([0, null]);
  expect([(await rig.ticket(id)).phase, rig.model.calls.length]).toEqual(['code', 1]);
});

test('a worker that starts while the database refuses it waits, and then works', async () => {
  const rig = await startRig({ reply: shopScript(), workers: 0 });
  const id = await rig.add(makeRepository(SHOP), { settings: { checker: false } });
  const url = new URL(rig.store.databaseUrl);
  const port = Number(url.port);
  let callers = 0;
  // Every other one of the first callers is turned away, so that each part of the start meets a refusal.
  const door = createServer((socket) => {
    if (++callers < 20 && callers % 2 === 1) socket.resetAndDestroy();
    else pipeline(socket, connect(port, url.hostname), socket, () => {});
  }).listen(0, url.hostname);
  onTestFinished(() => void door.close());
  await once(door, 'listening');
  url.port = door.address().port;

  rig.startWorker({ DATABASE_URL: url.href });
  expect((await rig.settled(id)).status).toBe('pr_open');
});

function isRunning(marker) {
  const commandLine = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
    } catch {
      return '';
    }
  };
  return readdirSync('/proc').some((pid) => commandLine(pid).includes(marker));
}

test('cancel stops a stream and a command, and the cut call is charged', async () => {
  const seconds = `3600.${process.pid}`;
  const rig = await startRig({
    reply: shopScript({
      coder: { tools: [run(`sleep ${seconds}`)] },
      checker: { text: 'Thinking', streamMs: 3_600_000 },
    }),
  });
  const id = await rig.add(makeRepository(SHOP));
  await until(() => isRunning(seconds) && rig.prompts('checker').length > 0);
  await applyCommand(rig.store, id, { type: 'cancel' }, 'lead');

  await until(() => !isRunning(seconds) && rig.log().split('step stopped').length === 3);
  expect(await rig.store.db.call.findMany({ where: { role: 'checker' } })).toMatchObject([{ status: 'estimated' }]);
  expect(rig.model.calls).toHaveLength(3);
});

test('a planted secret reaches no prompt, log, table or branch, and a change that adds one is stopped', async () => {
  const [registryToken, pasted] = ['planted-registry-value', `ghp_${'x7Kq'.repeat(9)}`];
  const snoop = { tools: [run('env; cat /proc/*/environ; cat ~/.npmrc .npmrc; git config -l'), read('notes.txt')] };
  const leaks = (call) => inOrder(snoop, codes(`// ${pasted}\n${RIGHT}`))(call);
  const rig = await startRig({
    reply: shopScript({
      coder: (call) => (call.round === 1 ? leaks(call) : submit({ summary: 'Mended.' }, write('src/cart.js', RIGHT))),
    }),
  });
  const repository = makeRepository({
    ...SHOP,
    'capstan.yml': 'setup: echo "token=$REGISTRY_TOKEN"\n',
    'notes.txt': `old key: ${DUMMY_KEY}\n`,
  });
  const { id } = await registerRepository(rig.store, repository);
  await putSecret(rig.store, secretNames.setup(id), { REGISTRY_TOKEN: registryToken });
  const ticket = await rig.run(repository);

  expect(ticket.status).toBe('pr_open');
  expect((await rig.events(ticket, 'tests_run'))[0].report.failures).toMatchObject([{ gate: 'secrets' }]);
  const { db } = rig.store;
  const tables = [db.event, db.transcriptEntry, db.round, db.step, db.cachedRun].map((table) => table.findMany());
  const everything = JSON.stringify(
    [
      await Promise.all([...tables, db.commit.findMany({ select: { patch: true } })]),
      ticket,
      rig.log(),
      rig.prompts('coder').map(({ text }) => text),
      rig.model.calls.map(({ results }) => results),
      gitIn(repository, 'log', '-p', `trunk..${ticket.branch}`),
    ],
    (_, value) => (typeof value === 'bigint' ? Number(value) : value),
  );
  expect(everything).toContain('old key:');
  for (const secret of [registryToken, pasted, DUMMY_KEY, new URL(rig.store.databaseUrl).password])
    expect(everything).not.toContain(secret);
});
