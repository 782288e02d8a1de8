import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { invite } from '@capstan/api/contract/people';
import { addLargeChange, addLongTicket, DIFF_LINES } from './awkward-tickets.ts';
import { expect, test } from './fixtures.ts';
import { expectSound } from './soundness.ts';

/** Read from the source, so that a new page is checked too. Those that need an id come below. */
const PLAIN_PAGES = readdirSync(join(import.meta.dirname, '../apps/web/src/app/(dashboard)'), {
  recursive: true,
  encoding: 'utf8',
})
  .filter((file) => file.endsWith('page.tsx') && !file.includes('['))
  .map((file) => join('/', dirname(file)));

test('a ticket with 15 rounds and a long title in Chinese reads at a glance', async ({ stack, page }) => {
  const id = await addLongTicket(stack);
  await page.goto(`/tickets/${id}`);
  await expect(page.getByRole('button', { name: /^Design \d+ Revise/ })).toHaveCount(15);
  await expect(page.getByRole('button', { name: /^Design 7 / })).toHaveAccessibleName(
    /1 new\s+1 repeated\s+1 resolved \d+ B .*\$/,
  );
  await expect(page.getByTitle('Designs sent back in a row')).toContainText('3 of 3');
  await expectSound(page, 'a round');

  await page.keyboard.press('j');
  await expect(page.getByRole('region', { name: 'Read set' })).toContainText('src/cart.js');
  await expectSound(page, 'a turn');

  await page.keyboard.press('2');
  await page.getByLabel('Design to show').selectOption('Design 9');
  await page.getByLabel('Compare with').selectOption('Design 4');
  await expect(page.locator('mark')).toHaveText(['4', '9']);
  await expectSound(page, 'a design diff');

  await page.getByRole('link', { name: 'Decide' }).click();
  await page.getByRole('button', { name: 'Waive' }).first().click();
  await expectSound(page, 'an inbox item');
});

test('a 5,000-line diff has its finding at its line', async ({ stack, page }) => {
  const id = await addLargeChange(stack);
  await page.goto(`/tickets/${id}?tab=code`);
  await expect(page.locator('details', { hasText: 'src/rates.js' }).locator('ins')).toHaveCount(DIFF_LINES);
  await expect(page.locator('ins[data-after="4990"] + div')).toContainText('This rate is never used.');
  await expectSound(page, 'a code diff');
  await page.getByRole('button', { name: 'C1' }).click();
  await expect(page.getByRole('group', { name: 'Finding C1' })).toBeInViewport();

  for (const name of ['Evidence', 'Decisions', 'Calls', 'Pull request']) {
    await page.getByRole('tab', { name }).click();
    await expectSound(page, name);
  }
});

test('every other page is sound', async ({ stack, page }) => {
  test.slow();
  const draft = await stack.addTicket({ title: 'A sound draft', draft: true });
  const invitation = await stack.api(invite, { body: { email: 'sound@example.com', roles: ['lead'] } });
  const withIds = [`/tickets/${draft}`, `/tickets/${draft}/edit`, `/settings/repositories/${stack.shopId}`];
  const outside = ['/sign-in?link=expired', invitation.url, '/no-such-page', '/tickets/999999'];
  expect(PLAIN_PAGES).toContain('/inbox');

  for (const path of [...PLAIN_PAGES, ...withIds, ...outside]) {
    await page.goto(path);
    await expectSound(page, path);
  }
  await page.keyboard.press('?');
  await expect(page.getByRole('dialog')).toBeVisible();
  await expectSound(page, 'a dialog');
});
