import { evolve, NEW_TICKET } from '@capstan/core';
import { blocker, commandFor, reportOf } from '@capstan/core/simulation/world';
import { expect, test } from 'vitest';
import {
  admitTickets,
  applyCommand,
  claimStep,
  finishStep,
  LeaseLostError,
  loadTicket,
  renewLease,
  requeueExpiredSteps,
  resolveEscalation,
} from '../index.ts';
import { listTickets } from '../queries/ticket-list.ts';
import { createTestStore } from '../testing/store.ts';
import { addTickets, playSteps } from '../testing/tickets.ts';

const objecting = {
  review: ({ subject, round }) => (subject === 'design' ? { findings: [blocker(`Doubt ${round}`)] } : undefined),
};
const statuses = async (store) =>
  (await store.db.ticket.findMany({ orderBy: { id: 'asc' } })).map(({ status }) => status);

test('the tables and the state agree with the events, whatever bytes a step brings', async () => {
  const store = await createTestStore();
  const [id] = await addTickets(store, 1, { title: 'nul \0 and half \ud83d' });
  await playSteps(store, {
    review: ({ subject, round }) =>
      subject === 'design' && round === 1 ? { findings: [blocker('odd \0 \udc00')] } : undefined,
    gates: ({ round }) => ({ report: round === 1 ? reportOf('a \0 test') : reportOf() }),
  });

  const events = await store.db.event.findMany({ where: { ticketId: id }, orderBy: { seq: 'asc' } });
  const { state, status } = await loadTicket(store, id);
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, i) => i + 1));
  expect(events.map(({ type, data }) => ({ type, ...data })).reduce(evolve, NEW_TICKET)).toEqual(state);
  expect(status).toBe('pr_open');
  const rounds = await store.db.round.findMany({ orderBy: { startedAt: 'asc' } });
  expect(rounds.map((r) => [r.subject, r.number, r.verdict, r.newCount, r.resolvedCount])).toEqual([
    ['plan', 1, null, 0, 0],
    ['design', 1, 'revise', 1, 0],
    ['design', 2, 'ready', 0, 1],
    ['code', 1, 'gates_failed', 0, 0],
    ['code', 2, 'ship', 0, 0],
  ]);
});

test('an expired lease records nothing, and the step is done once by its next holder', async () => {
  const store = await createTestStore();
  const [id] = await addTickets(store);
  const [stepId] = await admitTickets(store);
  const stale = await claimStep(store, stepId, 'frozen');
  expect(await claimStep(store, stepId, 'eager')).toBeNull();
  const result = commandFor(stale.spec, NEW_TICKET, {}, {});

  await store.db.step.update({ where: { id: stepId }, data: { leaseUntil: new Date(0) } });
  expect(await renewLease(store, stale)).toBe(false);
  await expect(finishStep(store, id, stale, result)).rejects.toThrow(LeaseLostError);
  await requeueExpiredSteps(store);
  const fresh = await claimStep(store, stepId, 'next');
  await expect(finishStep(store, id, stale, result)).rejects.toThrow(LeaseLostError);
  await finishStep(store, id, fresh, result);
  await expect(finishStep(store, id, fresh, result)).rejects.toThrow(LeaseLostError);
  expect([fresh.lostLeases, await store.db.event.count({ where: { type: 'prepared' } })]).toEqual([1, 1]);
});

test('admission keeps to the running limit, by priority, and holds back a ticket that waits for another', async () => {
  const store = await createTestStore();
  await store.db.installation.updateMany({ data: { runningLimit: 2 } });
  const [first] = await addTickets(store, 2);
  await addTickets(store, 1, { priority: 0, waitsFor: [first] });
  await addTickets(store, 1, { priority: 1 });
  await Promise.all([admitTickets(store), admitTickets(store), admitTickets(store)]);
  expect(await statuses(store)).toEqual(['running', 'queued', 'queued', 'running']);

  await playSteps(store);
  expect(await statuses(store)).toEqual(['pr_open', 'pr_open', 'queued', 'pr_open']);
  await applyCommand(store, first, { type: 'mark_merged' }, 'forge');
  await admitTickets(store);
  expect((await statuses(store))[2]).toBe('running');
});

test('two people deciding at once give one decision and one conflict', async () => {
  const store = await createTestStore();
  const [id] = await addTickets(store);
  await playSteps(store, objecting);
  const { escalationId } = await loadTicket(store, id);
  const decisions = await Promise.all(
    ['continue', 'accept'].map((action) => resolveEscalation(store, escalationId, { action }, action)),
  );
  expect(decisions.filter(({ kind }) => kind === 'accepted')).toHaveLength(1);
  expect(decisions).toContainEqual(
    expect.objectContaining({ why: 'conflict', message: expect.stringContaining('already decided') }),
  );
});

test('a deferred finding becomes a draft', async () => {
  const store = await createTestStore();
  const [id] = await addTickets(store);
  await playSteps(store, objecting);
  const { escalationId } = await loadTicket(store, id);
  await resolveEscalation(
    store,
    escalationId,
    { action: 'accept', rulings: [{ finding: 'D3', decision: 'defer' }] },
    'gatekeeper',
  );
  expect(await store.db.ticket.findFirst({ where: { status: 'draft' } })).toMatchObject({ title: 'Doubt 3' });
  expect(await store.db.finding.findFirst({ where: { id: 'D3' } })).toMatchObject({ ruling: 'defer' });
});

test('a refused key is one inbox item, which stays open while it parks any ticket', async () => {
  const store = await createTestStore();
  const [first] = await addTickets(store, 3);
  await playSteps(store, {
    plan: () => ({ fails: { kind: 'provider', detail: 'The key was refused.', shared: 'key/anthropic' } }),
  });
  await applyCommand(store, first, { type: 'cancel' }, 'lead');
  const items = await store.db.escalation.findMany();
  expect(items).toMatchObject([{ ticketIds: [1, 2, 3], resolvedAt: null }]);

  await resolveEscalation(store, items[0].id, { action: 'retry' }, 'gatekeeper');
  await playSteps(store);
  expect(await statuses(store)).toEqual(['cancelled', 'pr_open', 'pr_open']);
  expect(await store.db.escalation.findMany()).toMatchObject([{ resolvedBy: 'gatekeeper', sharedKey: null }]);
});

test('a source key makes one ticket however often it comes', async () => {
  const store = await createTestStore();
  expect(await addTickets(store, 2, { sourceKey: 'SHOP-1', draft: true })).toEqual([1, null]);
  expect(await addTickets(store, 1, { sourceKey: 'SHOP-1', draft: true })).toEqual([null]);
});

test('a search ignores case in any alphabet', async () => {
  const store = await createTestStore();
  await addTickets(store, 1, { title: 'Übersicht Корзины' });
  const { items } = await listTickets(store, { search: 'übersicht корзины', order: 'newest', limit: 1 });
  expect(items).toHaveLength(1);
});
