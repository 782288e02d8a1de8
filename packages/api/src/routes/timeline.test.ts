import { failedTest, reportOf } from '@capstan/core/simulation/world';
import { appendTranscript, saveCommit } from '@capstan/store';
import { openMeter, spend } from '@capstan/store/testing/ledger';
import { addTickets, playSteps } from '@capstan/store/testing/tickets';
import { expect, test } from 'vitest';
import { getInboxItem } from '../contract/inbox.ts';
import { getTicket } from '../contract/tickets.ts';
import * as timeline from '../contract/timeline.ts';
import { createTestApi } from '../testing/api.ts';
import { NEVER_SATISFIED } from '../testing/stories.ts';

const params = { id: '1' };

/** Every answer is also checked against its schema. */
async function played(behaviour) {
  const { store, as } = await createTestApi();
  await addTickets(store);
  await playSteps(store, behaviour);
  const read = async (endpoint, input = {}) =>
    endpoint.response.parse(await as('manager')(endpoint, { params, ...input }));
  return { store, read, api: as('manager') };
}

test('the rounds show whether the design loop converges, and what each cost', async () => {
  const { store, read } = await played(NEVER_SATISFIED);
  await spend(await openMeter(store, 1, { phase: 'design', round: 2 }), 0.25);
  await spend(await openMeter(store, 1, { phase: 'design_review', round: 2 }), 0.125);

  expect(await read(getTicket)).toMatchObject({
    costUsd: 0.375,
    caps: { designStreak: { used: 3, limit: 3 }, designRounds: { used: 3, limit: 6 }, authorTurns: { used: 4 } },
    rounds: [
      { subject: 'plan', costUsd: 0 },
      { number: 1, verdict: 'revise', designBytes: 7, blockers: { new: 2, repeated: 0, resolved: 0 } },
      { number: 2, designBytes: 15, blockers: { new: 1, repeated: 1, resolved: 1 }, costUsd: 0.375 },
      { number: 3 },
    ],
  });
  expect(await read(timeline.getRound, { params: { id: '1', subject: 'design', number: 2 } })).toMatchObject({
    document: 'Point 1\nPoint 2',
    findings: [
      { id: 'D1', history: 'repeated' },
      { id: 'D3', history: 'new' },
    ],
    resolved: [{ id: 'D2', claim: 'Wrong in round 1' }],
  });
  expect((await read(getInboxItem)).actions[0]).toMatchObject({ action: 'continue', likelyCostUsd: 3 * 0.375 });
  expect((await read(timeline.getDesignDiff, { query: { from: 1, to: 2 } })).patch).toBe(
    'diff --git a/design.md b/design.md\n--- a/design.md\n+++ b/design.md\n@@ -1,1 +1,2 @@\n Point 1\n+Point 2\n',
  );
  await expect(read(timeline.getDesignDiff, { query: { from: 0, to: 9 } })).rejects.toMatchObject({ status: 404 });

  const log = await read(timeline.listDecisions, { query: { limit: 6 } });
  expect(log.items.at(-1)).toMatchObject({ event: 'design_submitted', details: ['D1 disputed: It is handled.'] });
  expect((await read(timeline.listDecisions, { query: { cursor: log.next } })).items.at(-1).summary).toMatch(
    /^Stopped/,
  );
});

test('a turn shows its read set, tokens and cost, and its transcript from any line on', async () => {
  const { store, read } = await played(NEVER_SATISFIED);
  const { items } = await read(timeline.listSteps);
  const turn = items.find(({ role, round }) => role === 'design-reviewer' && round === 2);
  const callId = await spend(await openMeter(store, 1), 0.25);
  await store.db.call.update({ where: { id: callId }, data: { stepId: +turn.id } });
  const notices = ['one', 'two', 'three'].map((text) => ({ kind: 'notice' as const, text }));
  await appendTranscript(store, { stepId: +turn.id, lease: 1 }, notices);

  const params = { id: turn.id };
  expect(await read(timeline.getStep, { params })).toMatchObject({
    subject: 'design',
    lens: 'correctness',
    calls: 1,
    costUsd: 0.25,
    tokens: { output: 25_000 },
    readSet: [{ path: 'src/round-2.js' }],
  });
  const first = await read(timeline.listTranscript, { params, query: { limit: 1 } });
  const rest = await read(timeline.listTranscript, { params, query: { cursor: first.next } });
  expect(rest).toMatchObject({ items: [{ entry: notices[1] }, { entry: notices[2] }], next: null });
});

test("a ticket shows its evidence, its empty signals and each round's diff", async () => {
  const bare = { ...reportOf(), failures: [{ ...failedTest('totals'), emptySignal: true }] };
  const { store, read } = await played({ gates: ({ round }) => (round === 1 ? { report: bare } : undefined) });
  const ticket = await read(getTicket);
  expect(ticket).toMatchObject({
    status: 'pr_open',
    emptySignals: 1,
    evidence: { verification: 'checker', checker: { sameFamily: true }, gates: { failures: [] } },
  });
  const rounds = ticket.rounds.filter(({ subject }) => subject === 'code');
  expect(rounds.map(({ verdict }) => verdict)).toEqual(['gates_failed', 'ship']);
  for (const { commit: sha, number } of rounds) {
    await saveCommit(store, 1, { sha, bundle: Buffer.alloc(0), patch: `round ${number}` });
  }
  expect((await read(timeline.getCodeDiff)).patch).toBe('round 2');
  expect((await read(timeline.getCodeDiff, { query: { round: 1 } })).patch).toBe('round 1');
});

test('events stream as JSON Lines, across batches, for all tickets or for one', async () => {
  const { store, api } = await played({
    gates: ({ round }) => (round === 1 ? { report: reportOf('b', 'a') } : undefined),
  });
  await addTickets(store, 2100);
  const events = async (query) =>
    (await (await api(timeline.streamEvents, { query })).text()).trimEnd().split('\n').map(JSON.parse);

  const all = await events({});
  expect(new Set(all.map(({ run, seq }) => `${run}/${seq}`)).size).toBe(await store.db.event.count());
  expect(all.length).toBe(await store.db.event.count());
  const own = await events({ ticketId: '1' });
  expect(own).toEqual(all.filter(({ run }) => run === '1'));
  expect(own.filter(({ event }) => event === 'tests_run')).toMatchObject([
    { run: '1', turn: 3, failing_tests: ['a', 'b'], at: expect.stringMatching(/^\d{4}-.*Z$/) },
    { turn: 4, failing_tests: [] },
  ]);
  await expect(events({ ticketId: '9999' })).rejects.toMatchObject({ status: 404 });
});
