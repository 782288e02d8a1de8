import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { test as base, expect } from '@playwright/test';
import { RIGHT, totalTest } from '../apps/worker/src/testing/shop.ts';
import { DUMMY_KEY, startStack, type Stack } from './stack.ts';

const test = base.extend<{ stack: Stack; refusingProvider: string }>({
  stack: async ({}, use) => {
    const stack = await startStack();
    await use(stack);
    await stack.stop();
  },
  refusingProvider: async ({}, use) => {
    const server = createServer((_, response) => response.writeHead(401, { connection: 'close' }).end('{}'));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    server.close();
  },
});

test('a lead goes from the demo to a first real pull request', async ({ page, stack, refusingProvider }) => {
  const repository = stack.makeRepository('shop');
  const press = (name: string) => page.getByRole('button', { name }).click();
  const refusal = page.getByRole('main').getByRole('alert');

  await page.goto(stack.signInUrl);
  await expect(page.getByText('This is the demo')).toBeVisible();
  await expect(page.getByRole('row', { name: /Add discount codes/ })).toContainText('Scripted');
  await page.getByRole('link', { name: 'Set up your repository' }).click();

  await test.step('a key is stored only once it works', async () => {
    await page.getByLabel('API key').fill(DUMMY_KEY);
    await page.getByLabel('Base URL').fill(refusingProvider);
    await press('Test and save');
    await expect(refusal).toContainText(/key/i);
    await page.getByLabel('Base URL').fill(stack.model.url);
    await press('Test and save');
  });

  await test.step('a wrong path is explained, and the right one has its commands detected', async () => {
    await page.getByLabel('Path or URL').fill('shop');
    await press('Add and check');
    await expect(refusal).toContainText(/path/i);
    await page.getByLabel('Path or URL').fill(repository);
    await press('Add and check');
    await expect(page.getByRole('textbox', { name: 'Test', exact: true })).toHaveValue('npm test');
    await expect(page.getByRole('group', { name: 'Test setting' })).toContainText('Detected');
    await press('These are right');
  });

  const screenshot = (await page.screenshot({ clip: { x: 0, y: 0, width: 64, height: 64 } })).toString('base64');
  await test.step('the ticket has a pasted screenshot and a hidden test', async () => {
    await page.getByLabel('Title').fill('Take the discount once');
    await page.getByLabel('Description').fill('It is taken **twice**.');
    await page.getByLabel('Description').evaluate((field, base64) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(
        new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], 'receipt.png', { type: 'image/png' }),
      );
      field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    }, screenshot);
    await expect(page.getByAltText('receipt.png')).toBeVisible();
    const buffer = Buffer.from(totalTest('kept from every model', '20, 5', 15));
    await page
      .getByLabel('Add test file')
      .setInputFiles({ name: 'hidden.test.js', mimeType: 'text/javascript', buffer });
    await expect(page.getByLabel('Path in the repository')).toHaveValue('test/hidden.test.js');
    await page.getByLabel('Budget in dollars').fill('2');
    await press('Queue ticket');
  });

  await test.step('the page follows it to the pull request without a reload', async () => {
    await expect(page.getByRole('button', { name: /^Code 1 Ship/ })).toBeVisible({ timeout: 180_000 });
    await expect(page.getByText('of $2.00')).toBeVisible();
    await expect(page.getByText('Scripted')).toHaveCount(0);
    await page.getByRole('tab', { name: 'Evidence' }).click();
    await expect(page.getByRole('region', { name: 'Hidden tests' })).toContainText('Passed');
    await expect(page.getByText('of one model family')).toBeVisible();
    await page.getByRole('tab', { name: 'Code' }).click();
    await expect(page.locator('ins', { hasText: RIGHT.trim() })).toBeVisible();
    await page.getByRole('tab', { name: 'Pull request' }).click();
  });

  const branch = await page.getByText(/^capstan\//).innerText();
  expect(execFileSync('git', ['show', `${branch}:src/cart.js`], { cwd: repository, encoding: 'utf8' })).toBe(RIGHT);
  const sent = stack.model.calls.map(({ body }) => JSON.stringify(body));
  expect(sent[0]).toContain(screenshot);
  expect(sent.join()).not.toContain('kept from every model');
  expect(new Set(stack.model.calls.map(({ headers }) => headers.authorization))).toEqual(
    new Set([`Bearer ${DUMMY_KEY}`]),
  );
});
