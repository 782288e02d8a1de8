import { text } from 'node:stream/consumers';
import { addRepository } from '@capstan/api/contract/repositories';
import { getSpend } from '@capstan/api/contract/spend';
import Papa from 'papaparse';
import { shopScript } from '../apps/worker/src/testing/shop.ts';
import { expect, test } from './fixtures.ts';
import { expectSound } from './soundness.ts';

test('a manager holds a repository to a budget, and follows a figure down to its calls', async ({ stack, join }) => {
  const { id: repositoryId } = await stack.api(addRepository, { body: { address: stack.makeRepository('payroll') } });
  const page = await join('Manager', 'manager');
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const budget = page.getByRole('form', { name: 'payroll' });
  async function setBudget(usd: string) {
    await budget.getByRole('spinbutton').fill(usd);
    await budget.getByRole('button', { name: 'Save' }).click();
    await expect(budget).toContainText(`of $${usd}`);
  }

  await page.getByRole('link', { name: 'Spend', exact: true }).click();
  await page.getByRole('link', { name: 'Budgets', exact: true }).click();
  await expect(region('Prices')).toContainText('claude-sonnet-5-6');
  await expect(page.getByRole('button', { name: 'Price a model' })).toHaveCount(0);
  await setBudget('0.40');
  await page.getByRole('button', { name: 'Pause spending' }).click();
  await expect(page.getByText('Spending is paused, so no model is being called.')).toBeVisible();

  // The first reply is cut, so it is charged its hold, and that leaves too little to finish.
  const title = '=SUM(A1:A9), the naïve total';
  const script = shopScript();
  let replies = 0;
  const id = await stack.addTicket({
    repositoryId,
    title,
    script: async (call) => ({ ...(await script(call)), outputTokens: 4000, ...(replies++ === 0 && { cut: true }) }),
  });
  await page.getByRole('button', { name: 'Resume spending' }).click();

  const parked = await stack.waitFor(id, 'waiting');
  expect(parked.escalation).toMatchObject({ reason: 'budget', budget: { scope: 'repository', limitUsd: 0.4 } });
  await expect(budget).toContainText('Running out');
  await page.getByRole('link', { name: 'Spend', exact: true }).click();
  await expect(page.getByText(/payroll has spent \$0\.3\d of this month's \$0\.40/)).toBeVisible();
  await page.getByRole('link', { name: 'Review budgets' }).click();
  await setBudget('20.00');

  const { costUsd } = await stack.waitFor(id, 'pr_open');
  const cost = `$${costUsd.toFixed(2)}`;
  const spend = await stack.api(getSpend);
  expect(spend.by.repository).toContainEqual({ key: repositoryId, name: 'payroll', usd: costUsd });

  await page.goto('/spend');
  await expect(page.getByRole('link', { name: `$${spend.totalUsd.toFixed(2)}`, exact: true }).first()).toBeVisible();
  const downloading = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Export tickets' }).click();
  const csv = await text(await (await downloading).createReadStream());
  const row = Papa.parse<Record<string, string>>(csv, { header: true }).data.find(({ ticket }) => ticket === id);
  expect(row).toMatchObject({ title: `'${title}`, cost_usd: String(costUsd) });

  await expectSound(page, 'spend');

  await region('By day').locator('.recharts-bar-rectangle path').last().click();
  await expect(page.getByText('dearest first')).toBeVisible();
  await page.goBack();
  await region('By repository')
    .getByRole('link', { name: `payroll ${cost}` })
    .click();
  await expect(page.getByRole('heading', { name: 'Repository: payroll' })).toBeVisible();
  await page.getByRole('row', { name: title }).getByRole('link', { name: cost }).click();

  await expect(region('Calls')).toContainText(`${cost} in all`);
  await region('Calls').getByRole('row', { name: 'Estimated' }).getByRole('button').click();
  await expect(page.getByRole('dialog')).toContainText('charged its worst case');
  await expect(page.getByRole('dialog').getByRole('row', { name: 'Output' })).toContainText('$10.00');
});

test('an admin prices a local model, and takes the price away again', async ({ page }) => {
  await page.goto('/settings/budgets');
  await page.getByRole('button', { name: 'Price a model' }).click();
  await page.getByLabel('Model', { exact: true }).fill('openai/local');
  await page.getByLabel('Input', { exact: true }).fill('0');
  await page.getByLabel('Output').fill('0.25');
  await page.getByRole('button', { name: 'Save price' }).click();

  const row = page.getByRole('row', { name: 'openai/local' });
  await expect(row).toContainText(/Override.*\$0\.00\$0\.00\$0\.00\$0\.00\$0\.25/);
  await row.getByRole('button', { name: 'Remove the override' }).click();
  await expect(row).toHaveCount(0);
  await expectSound(page, 'budgets');
});

test("the demo's dollars show only when asked for, and are labelled", async ({ page }) => {
  await page.goto('/spend');
  await expect(page.getByText('which nobody pays and no figure here includes')).toBeVisible();
  await expect(page.getByRole('region', { name: 'By repository' }).filter({ hasText: /sample|demo/i })).toHaveCount(0);
  await page.getByRole('link', { name: "Show the demo's spend" }).click();
  await expect(page.getByText('Scripted', { exact: true })).toBeVisible();
  await expect(page.getByRole('region', { name: 'By repository' })).toContainText(/sample|demo/i);
});

test('a new ticket is given no likely cost from too little history', async ({ stack, page }) => {
  const { id } = await stack.api(addRepository, { body: { address: stack.makeRepository('untried') } });
  await page.goto('/tickets/new');
  await page.getByLabel('Repository').selectOption(id);
  await expect(page.getByText('Likely cost: too little history in this repository.')).toBeVisible();
});
