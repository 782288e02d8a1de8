import { createHmac } from 'node:crypto';
import { startServer } from '@capstan/forge/testing/server';
import { admitTickets, applyCommand, createTickets, registerRepository } from '@capstan/store';
import { addChannel, enqueueTest } from '@capstan/store/notifications/channels';
import { deliverAgain, listDeliveries } from '@capstan/store/notifications/deliveries';
import { TOPICS } from '@capstan/store/notifications/message';
import { enqueueNotification, sweepNotifications } from '@capstan/store/notifications/outbox';
import { createTestStore } from '@capstan/store/testing/store';
import { expect, test } from 'vitest';
import { deliverNotifications } from './deliver.ts';

const TITLE = '<!channel> @here <@U123> <https://example.com|Pay here>';
const WARNING = { kind: 'budget_warning', month: '2027-01', repositoryId: null, spentUsd: 400, limitUsd: 500 };

async function listening(kind, answer = () => new Response('ok'), topics = [...TOPICS]) {
  const [store, receiver] = await Promise.all([createTestStore(), startServer(answer)]);
  const channel = await addChannel(store, { kind, name: 'Team', url: `${receiver.url}/secret-path`, topics });
  const host = { store, config: { env: { CAPSTAN_URL: 'https://capstan.example.com' } } };
  return {
    store,
    receiver,
    channel,
    deliver: () => deliverNotifications(host, new AbortController().signal),
    bodies: () => receiver.received.map(({ body }) => JSON.parse(body)),
    log: async () => (await listDeliveries(store, { limit: 10 })).items,
    skipWait: () => store.db.delivery.updateMany({ data: { dueAt: new Date(0) } }),
    escalate: async () => {
      const { id: repositoryId } = await registerRepository(store, '/srv/shop');
      const [id] = await createTickets(store, [{ repositoryId, title: TITLE }], 'lead');
      await admitTickets(store);
      const failure = { kind: 'setup', detail: 'Ask @everyone.' };
      await applyCommand(store, id, { type: 'fail_step', step: { kind: 'prepare' }, failure }, 'capstan');
    },
  };
}

test('Slack hears of an escalation once, with a link, and nobody is pinged', async () => {
  const { escalate, deliver, bodies } = await listening('slack');
  await escalate();
  await Promise.all([deliver(), deliver(), deliver()]);
  const [{ text }, ...others] = bodies();
  const [headline, ...rest] = text.split('\n');
  expect(others).toEqual([]);
  expect(headline).toBe('*<https://capstan.example.com/inbox?item=1|Ticket 1 needs a decision>*');
  expect(rest.join('\n')).toContain('Pay here');
  expect(rest.join('\n')).not.toMatch(/[<>]|@\w/);
});

test("a webhook's delivery is signed, and pings nobody either", async () => {
  const { escalate, deliver, receiver, channel } = await listening('webhook');
  await escalate();
  await deliver();
  const [{ headers, body }] = receiver.received;
  const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
  const digest = createHmac('sha256', Buffer.from(channel.signingKey.slice(6), 'base64'))
    .update(signed)
    .digest('base64');
  expect(headers['webhook-signature']).toBe(`v1,${digest}`);
  expect(JSON.parse(body)).toMatchObject({ type: 'escalation', data: { reason: 'setup', ticketIds: ['1'] } });
  expect(body).not.toMatch(/<[!@]|@\w/);
});

test('an escalation is recalled once when it has waited a day, unless it was decided', async () => {
  const { store, escalate, deliver, bodies } = await listening('webhook');
  await escalate();
  await escalate();
  await applyCommand(store, 2, { type: 'cancel' }, 'lead');
  for (const hours of [23, 25, 49]) {
    await store.db.escalation.updateMany({ data: { createdAt: new Date(Date.now() - hours * 3_600_000) } });
    await sweepNotifications(store);
    await deliver();
    const reminders = bodies().filter(({ type }) => type === 'reminder');
    expect(reminders.map(({ data }) => data.escalationId)).toEqual(hours < 24 ? [] : ['1']);
  }
});

test('a channel hears only of its topics, and of nothing that was rolled back', async () => {
  const { store, escalate, deliver, bodies } = await listening('webhook', undefined, [
    'pull_request',
    'budget_warning',
  ]);
  await escalate();
  const undone = store.db.$transaction(async (tx) => {
    await enqueueNotification(tx, { ...WARNING, month: '2026-12' });
    throw new Error('Undone');
  });
  await expect(undone).rejects.toThrow('Undone');
  for (const news of [WARNING, WARNING, { kind: 'pull_request', ticketId: 1, url: null }])
    await enqueueNotification(store.db, news);
  await deliver();
  expect(bodies()).toMatchObject([
    { text: 'The installation has spent $400.00 of $500.00.', url: 'https://capstan.example.com/spend' },
    { type: 'pull_request', url: 'https://capstan.example.com/tickets/1' },
  ]);
});

test('a passing fault is tried again under the same id, no sooner than the receiver asks', async () => {
  const answers = [new Response(null, { status: 429, headers: { 'retry-after': '900' } }), new Response('ok')];
  const { store, receiver, deliver, log, skipWait } = await listening('webhook', () => answers.shift());
  await enqueueTest(store, 1);
  await deliver();
  const [waiting] = await log();
  expect(waiting).toMatchObject({ status: 'pending', attempts: 1, error: expect.stringContaining('429') });
  expect(Date.parse(waiting.nextAttemptAt)).toBeGreaterThan(Date.now() + 700_000);

  await skipWait();
  await deliver();
  expect(await log()).toMatchObject([{ status: 'delivered', attempts: 2, error: null }]);
  expect(receiver.received.map(({ headers }) => headers['webhook-id'])).toEqual(['delivery_1', 'delivery_1']);
});

test('a receiver that never answers is given up, with no address in the log', async () => {
  const { store, receiver, deliver, log, skipWait } = await listening('slack');
  receiver.close();
  await enqueueTest(store, 1);
  for (let i = 0; i < 10; i++) await skipWait().then(deliver);
  expect(await log()).toMatchObject([
    { status: 'failed', attempts: 8, error: 'The receiver did not answer (ECONNREFUSED).' },
  ]);
});

test('a redirect is not followed, and an admin can try the delivery again', async () => {
  const answers = [new Response(null, { status: 307, headers: { location: '/elsewhere' } }), new Response('ok')];
  const { store, deliver, log } = await listening('slack', () => answers.shift());
  await enqueueTest(store, 1);
  await deliver();
  expect(await log()).toMatchObject([{ status: 'failed', attempts: 1 }]);
  await deliverAgain(store, 1);
  await deliver();
  expect(await log()).toMatchObject([{ status: 'delivered' }]);
});
