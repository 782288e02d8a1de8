import { addRepository } from '@capstan/api/contract/repositories';
import { plan, read, inOrder } from '@capstan/demo';
import { cart, codes, RIGHT, SHOP, shopScript, totalTest } from '../apps/worker/src/testing/shop.ts';
import { expect, test } from './fixtures.ts';

test('a draft costs nothing; once queued, its turn is watched live, then cancelled', async ({ stack, join }) => {
  const page = await join('Lead One', 'lead');
  let letItRead = () => {};
  const allowed = new Promise<void>((resolve) => (letItRead = resolve));
  const planner = inOrder({ tools: [read('src/cart.js')] }, { ...plan(['src/cart.js']), streamMs: 600_000 });
  stack.scripts.set('Watch this turn', shopScript({ planner: (call) => allowed.then(() => planner(call)) }));

  await page.keyboard.press('c');
  await page.getByLabel('Title').fill('A first thought');
  await page.getByLabel('Repository', { exact: true }).selectOption(stack.shopId);
  await page.getByLabel('Base branch').fill('no..such');
  await page.getByRole('button', { name: 'Save draft' }).click();
  await expect(page.getByRole('main').getByRole('alert')).toContainText('not a valid name');
  await page.getByLabel('Base branch').clear();
  await page.getByLabel('Title').press('Enter');
  await expect(page.getByText('Nothing has run yet')).toBeVisible();
  const id = page.url().split('/').at(-1)!;
  expect(stack.model.calls.filter(({ ticket }) => ticket === id)).toEqual([]);

  await page.getByRole('link', { name: 'Edit' }).click();
  await page.getByLabel('Title').fill('Watch this turn');
  await page.keyboard.press('Control+Enter');
  await page.getByRole('button', { name: /running Planner/ }).click();
  const inspector = page.getByRole('tabpanel');
  await inspector.getByRole('button', { name: /^Ticket/ }).click();
  await expect(inspector.getByText('# Watch this turn')).toBeVisible();

  letItRead();
  await inspector.getByRole('button', { name: /^read src\/cart.js/ }).click();
  await expect(inspector).toContainText('price - discount - discount');
  await expect(inspector.getByRole('region', { name: 'Tokens' })).toBeVisible();

  await page.reload();
  await expect(inspector.getByRole('heading', { name: 'Planner' })).toBeVisible();
  await page.getByRole('button', { name: 'Pause' }).click();
  await expect(page.getByRole('button', { name: 'Resume' })).toBeVisible();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('button', { name: 'Cancel 1 ticket' }).click();
  await expect(page.getByRole('button', { name: /cancelled Planner/ })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Retry' })).toBeVisible();
});

test('the queue is searched, paged and changed in bulk, with its state in the URL', async ({ stack, page }) => {
  for (let n = 1; n <= 52; n++)
    await stack.addTicket({ title: `Chore ${n}`, draft: true, labels: n > 50 ? ['late'] : [] });
  const titles = page.getByRole('table').getByRole('link');
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await page.goto('/');
  await expect(titles).toHaveCount(50);
  await press('/');
  await page.keyboard.type('chore');
  await page.getByLabel('Order').selectOption('oldest');
  await expect(titles.first()).toHaveText('Chore 1');
  await page.getByRole('button', { name: 'Next' }).click();
  await expect(titles).toHaveText(['Chore 51', 'Chore 52']);
  await page.reload();
  await expect(titles).toHaveText(['Chore 51', 'Chore 52']);
  await expect(page.getByLabel('Search tickets')).toHaveValue('chore');

  await press('j', 'x', 'j', 'x');
  const bar = page.getByRole('group', { name: 'Selected tickets' });
  await expect(bar).toContainText('2 selected');
  await bar.getByLabel('Set priority').selectOption('Urgent priority');
  await expect(page.getByRole('img', { name: 'Urgent priority' })).toHaveCount(2);
  await bar.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('button', { name: 'Cancel 2 tickets' }).click();
  await expect(page.getByRole('img', { name: 'Cancelled' })).toHaveCount(2);

  await page.getByRole('button', { name: 'late' }).first().click();
  await page.getByRole('button', { name: /^Drafts/ }).click();
  await expect(page.getByText('No ticket matches')).toBeVisible();
  await page.getByRole('button', { name: /^Ended/ }).click();
  await expect(titles).toHaveText(['Chore 51', 'Chore 52']);
  await press('j', 'j', 'k', 'Enter');
  await expect(page.getByRole('heading', { level: 2, name: 'Chore 51' })).toBeVisible();
  await page.goBack();
  await expect(titles).toHaveText(['Chore 51', 'Chore 52']);
});

test('a ticket flags an empty signal, and shows failures that are not its own', async ({ stack, page }) => {
  const address = stack.makeRepository('neglected', { ...SHOP, 'test/old.test.js': totalTest('long broken', '1', 2) });
  const repository = await stack.api(addRepository, { body: { address, check: false } });
  const script = shopScript({ coder: ({ round }) => codes(round === 1 ? cart('{ throw new Error(); }') : RIGHT) });
  const id = await stack.addTicket({ title: 'Fail without a word', repositoryId: repository.id, script });
  await stack.waitFor(id, 'pr_open');

  await page.goto(`/tickets/${id}`);
  await expect(page.getByText(/^\d+ empty signals?$/)).toBeVisible();
  await page.getByRole('button', { name: /^Code 1 Gates failed/ }).click();
  await expect(page.getByRole('button', { name: /no discount Empty signal/ })).toBeVisible();
  await page.getByRole('tab', { name: 'Evidence' }).click();
  await expect(page.getByRole('region', { name: 'Gates' })).toContainText(
    /Passed.*Failing on the base too.*long broken/,
  );
});

test('a setting says where its value comes from, and can be handed back', async ({ stack, page }) => {
  const row = page.getByRole('group', { name: 'Minutes in a turn setting' });
  const field = row.getByRole('spinbutton');
  const save = page.getByRole('button', { name: 'Save', exact: true });

  await page.goto('/settings/defaults');
  await expect(row).toContainText('Default');
  await field.fill('0');
  await save.click();
  await expect(field).toHaveAttribute('aria-invalid', 'true');
  await field.fill('90');
  await save.click();
  await expect(save).toBeHidden();

  await page.goto(`/settings/repositories/${stack.shopId}`);
  await expect(row).toContainText('Installation');
  await field.fill('60');
  await save.click();
  await expect(save).toBeHidden();
  await expect(row).toContainText('Repository');
  await row.getByRole('button', { name: /^Reset/ }).click();
  await save.click();
  await expect(field).toHaveValue('90');

  await page.getByRole('button', { name: 'Add a set-up secret' }).click();
  await page.getByRole('dialog').getByLabel('Name').fill('NPM_TOKEN');
  await page.getByRole('dialog').getByLabel('Value').fill('a-made-up-registry-token');
  await page.keyboard.press('Enter');
  const secrets = page.getByRole('region', { name: 'Secrets' });
  await expect(secrets).toContainText('NPM_TOKEN');
  await secrets.getByRole('button', { name: 'Remove' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
  await expect(secrets).not.toContainText('NPM_TOKEN');
});
