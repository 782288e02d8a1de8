import { getInboxItem } from '@capstan/api/contract/inbox';
import { actOnTickets, listTickets } from '@capstan/api/contract/tickets';
import { blocker, plan, review, type Script } from '@capstan/demo';
import type { Page } from '@playwright/test';
import { shopScript } from '../apps/worker/src/testing/shop.ts';
import { expect, test, type ReadyStack } from './fixtures.ts';

const CLAIMS = ['A: rounding is not specified.', 'B: refunds are out of scope.', 'C: the name is misleading.'];

/** Objects in the same three ways for three rounds, then is content. */
const objecting = shopScript({
  'design-reviewer': ({ round }) => (round > 3 ? review() : review(...CLAIMS.map((claim) => blocker(claim)))),
});

/** Asks each time, so that the ticket goes no further whatever the answer. */
const asking = shopScript({
  planner: plan(['src/cart.js'], {
    questions: [{ question: 'May a total be negative?', readings: ['Yes, as a refund', 'No, it stops at zero'] }],
  }),
});

async function stopped(stack: ReadyStack, title: string, script: Script, budgetUsd?: number) {
  const ticketId = await stack.addTicket({ title, script, budgetUsd, lane: 'full' });
  const { escalation } = await stack.waitFor(ticketId, 'waiting');
  const id = escalation!.id;
  return { ticketId, url: `/inbox?item=${id}`, read: () => stack.api(getInboxItem, { params: { id } }) };
}

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

test('from the keyboard alone: rule on each finding, edit the design, add guidance and continue', async ({
  stack,
  join,
}) => {
  const item = await stopped(stack, 'Rule from the keyboard', objecting);
  const page = await join('Gatekeeper One', 'gatekeeper');

  await press(page, '?');
  await expect(page.getByRole('dialog')).toContainText('Waive, uphold or defer');
  await press(page, 'Escape', 'g', 'i');
  // Once the first item is open, the newest is at the end.
  await expect(page.getByRole('form', { name: 'Decision' })).toBeVisible();
  const detail = page.getByRole('group', { name: 'Inbox item' });
  await expect(async () => {
    await press(page, 'j');
    await expect(detail).toContainText('Rule from the keyboard', { timeout: 500 });
  }).toPass();
  await expect(detail).toContainText('Reviewers sent the design back 3 times in a row.');
  await expect(detail).toContainText('spent of $10.00');
  await expect(page.getByRole('radio', { name: /Continue Allows 3 more design rounds.*about \$/ })).toBeVisible();

  await press(page, 'a');
  await expect(page.getByLabel('Assignee').locator(':checked')).toHaveText('Gatekeeper One');
  await press(page, 'Enter', 'u', 'n', 'd', 'n', 'w', 'e', 'Control+End');
  await page.keyboard.type(' Round half up.');
  await press(page, 'Escape', 'm');
  await page.keyboard.type('Keep it under 20 lines.');
  await press(page, 'Escape', '1', 'Enter');
  await expect.poll(item.read).toMatchObject({ resolvedBy: 'Gatekeeper One' });

  await stack.waitFor(item.ticketId, 'pr_open');
  const { resolution } = await item.read();
  expect(resolution!.rulings.map(({ decision }) => decision)).toEqual(['uphold', 'defer', 'waive']);
  const turn = (role: string) =>
    stack.model.calls.find((call) => call.ticket === item.ticketId && call.role === role && call.round === 4)!.text;
  expect(turn('designer')).toContain('Change src/cart.js. Round half up.');
  expect(turn('designer')).toContain('Keep it under 20 lines.');
  expect(turn('design-reviewer')).toContain(CLAIMS[2]);
  const drafts = await stack.api(listTickets, { query: { status: 'draft', search: 'refunds' } });
  expect(drafts.items).toHaveLength(1);

  await page.goto(`${item.url}&view=resolved`);
  await expect(detail).toContainText('Gatekeeper One decided: continue, with an edited design.');
  await expect(page.getByRole('group', { name: 'Finding D2' })).toContainText('Deferred');
  await expect(page.getByRole('form', { name: 'Decision' })).toHaveCount(0);
});

test('two people deciding at once make one decision and one conflict', async ({ stack, page, join }) => {
  const item = await stopped(stack, 'Decided twice', asking);
  const pages = [page, await join('Gatekeeper Two', 'gatekeeper')];
  // Neither request leaves until both people have pressed the key.
  let arrived = 0;
  let release = () => {};
  const bothPressed = new Promise<void>((resolve) => (release = resolve));
  for (const [i, each] of pages.entries()) {
    await each.route('**/resolve', async (route) => {
      if (++arrived === pages.length) release();
      await bothPressed;
      await route.continue();
    });
    await each.goto(item.url);
    await expect(each.getByRole('radio', { name: 'Yes, as a refund' })).toBeVisible();
    await press(each, String(i + 1));
  }

  const statuses = await Promise.all(
    pages.map(async (each) =>
      (await Promise.all([each.waitForResponse('**/resolve'), press(each, 'Enter')]))[0].status(),
    ),
  );

  expect(statuses.toSorted((a, b) => a - b)).toEqual([200, 409]);
  const { resolvedBy } = await item.read();
  const loser = pages[statuses.indexOf(409)]!;
  await expect(loser.getByText(`${resolvedBy} has already decided this`)).toBeVisible();
  await expect(loser.getByText(`${resolvedBy} decided: answer.`)).toBeVisible();
  const winning = ['Yes, as a refund', 'No, it stops at zero'][statuses.indexOf(200)];
  await expect(loser.getByRole('radio', { name: winning })).toBeChecked();
});

test('like items are resolved together', async ({ stack, page }) => {
  const items = await Promise.all(['Too poor 1', 'Too poor 2'].map((title) => stopped(stack, title, asking, 0.01)));
  await page.goto(`${items[0]!.url}&reason=budget`);
  await expect(page.getByRole('list', { name: 'Items' })).toContainText('Too poor 2');

  await press(page, 'X');
  await expect(page.getByRole('heading', { name: /Resolve \d+ items together/ })).toBeVisible();
  await press(page, '1');
  await page.keyboard.type('3');
  await press(page, 'Enter');

  await expect(page.getByText('Nothing is waiting')).toBeVisible();
  for (const { ticketId } of items) {
    expect(await stack.waitFor(ticketId, 'waiting')).toMatchObject({
      budgetUsd: 3,
      escalation: { reason: 'question' },
    });
  }
  await stack.api(actOnTickets, { body: { action: 'cancel', ids: items.map(({ ticketId }) => ticketId) } });
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true });

  test('a question is answered by touch', async ({ stack, page }) => {
    const item = await stopped(stack, 'Asked on a phone', asking);
    await page.goto('/');
    await page.getByRole('link', { name: /^Inbox/ }).tap();
    await page.getByRole('button', { name: 'Asked on a phone' }).tap();
    await page.getByRole('button', { name: 'All items' }).tap();
    await page.getByRole('button', { name: 'Asked on a phone' }).tap();
    await page.getByText('No, it stops at zero').tap();
    await page.getByRole('button', { name: 'Answer', exact: true }).tap();

    await expect.poll(item.read).toMatchObject({ resolvedBy: 'Admin' });
    expect((await item.read()).resolution!.amendments).toEqual([
      { question: 'May a total be negative?', answer: 'No, it stops at zero' },
    ]);
  });
});
