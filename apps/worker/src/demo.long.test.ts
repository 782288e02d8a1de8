import { DEMO_TICKETS } from '@capstan/demo';
import { seedDemo } from '@capstan/store/demo';
import { expect, test } from 'vitest';
import { startRig } from './testing/rig.ts';

test('the demo tells its three stories, and never uses the configured key', { timeout: 300_000 }, async () => {
  const rig = await startRig({ reply: () => ({ status: 401 }) });
  await seedDemo(rig.store, DEMO_TICKETS);
  const [discounts, currencies, shipping] = await rig.store.db.ticket.findMany({ orderBy: { id: 'asc' } });

  async function reachesPullRequest(id: number) {
    const ticket = await rig.settled(id);
    expect(ticket).toMatchObject({ status: 'pr_open', state: { lane: 'full', checker: { kind: 'usable' } } });
    expect((await rig.events(ticket, 'tests_run')).map((run) => run.failing_tests.length)).toEqual([1, 0, 0]);
    expect((await rig.events(ticket, 'verdict_reached')).map(({ decision }) => decision)).toEqual([
      'ready',
      'revise',
      'ship',
    ]);
  }
  async function stopsAtTheCap(id: number) {
    const ticket = await rig.settled(id);
    expect(ticket.state).toMatchObject({ escalation: { reason: 'design_streak' }, designLoop: { round: 3 } });
    expect(await rig.resolve(ticket, 'accept')).toMatchObject({ status: 'pr_open' });
  }
  async function asks(id: number) {
    const ticket = await rig.settled(id);
    expect(ticket.state.escalation).toMatchObject({ reason: 'question' });
    const answered = await rig.resolve(ticket, 'answer', { readings: [2] });
    expect(answered).toMatchObject({ status: 'pr_open', description: expect.stringContaining('more than $50') });
  }

  await Promise.all([reachesPullRequest(discounts.id), stopsAtTheCap(currencies.id), asks(shipping.id)]);
  expect(rig.model.calls).toEqual([]);
});
