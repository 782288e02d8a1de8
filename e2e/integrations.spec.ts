import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { listTickets } from '@capstan/api/contract/tickets';
import { codes, RIGHT, shopScript } from '../apps/worker/src/testing/shop.ts';
import { expect, test } from './fixtures.ts';

const csv = (text: string) => ({ name: 'backlog.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });

test('a file is previewed and imported once, and one draft waits for the other', async ({ stack, page }) => {
  const file = csv('Title;Description;Status\nImported cart;In cents.;\nImported search;;\nImported banner;;Done');
  const imported = async () => (await stack.api(listTickets, { query: { search: 'Imported' } })).items;
  await page.goto('/import');
  const input = page.getByLabel('File', { exact: true });
  await input.setInputFiles(csv('Title\n"Cut'));
  await expect(page.getByText('Row 2 has a quotation mark')).toBeVisible();

  await input.setInputFiles(file);
  await expect(page.getByRole('region', { name: '1 row skipped' })).toContainText('It is finished (Done)');
  expect(await imported()).toEqual([]);
  await page.getByRole('button', { name: 'Import 2 tickets' }).click();
  await expect(page.getByText('Imported 2 drafts.')).toBeVisible();
  await input.setInputFiles(file);
  await expect(page.getByRole('region', { name: '3 rows skipped' })).toContainText('already imported');

  const [first = '', second = ''] = (await imported()).map(({ id }) => id);
  const waitsFor = page.getByRole('region', { name: 'Waits for' });
  for (const [id, other, shown] of [
    [first, second, `#${second} Imported`],
    [second, first, 'That would make a cycle'],
  ] as const) {
    await page.goto(`/tickets/${id}`);
    await waitsFor.getByLabel('Ticket to wait for').fill(`#${other}`);
    await waitsFor.getByRole('button', { name: 'Add' }).click();
    await expect(waitsFor).toContainText(shown);
  }
});

test('a channel hears of a pull request, and changes to it are asked for from the link', async ({ stack, page }) => {
  const receiver = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
  await once(receiver, 'listening');
  await page.goto('/settings/notifications');
  await page.getByRole('button', { name: 'Add a channel' }).click();
  await page.getByRole('dialog').getByLabel('Name').fill('#shop');
  await page.getByLabel('Address').fill(`http://127.0.0.1:${(receiver.address() as AddressInfo).port}`);
  await page.getByRole('button', { name: 'Add', exact: true }).click();
  await expect(page.getByRole('group', { name: '#shop' })).toBeVisible();

  const script = shopScript({ coder: ({ round }: { round: number }) => codes(`// Round ${round}.\n${RIGHT}`) });
  const id = await stack.addTicket({ title: 'Announce the discount', script });
  await stack.waitFor(id, 'pr_open');
  const delivery = page.getByRole('row', { name: `Ticket ${id} has a pull request` });
  await expect(delivery).toContainText('Delivered');
  const link = await delivery.getByRole('link').getAttribute('href');
  await page.getByRole('button', { name: 'Remove' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByText('No channels')).toBeVisible();
  receiver.close().closeAllConnections();

  await page.goto(link ?? '');
  await page.getByRole('button', { name: 'Ask for changes' }).click();
  await page.getByLabel('What should change').fill('Name the unit of the price.');
  await page.getByRole('button', { name: 'Send to a coder' }).click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await stack.waitFor(id, 'pr_open');
  expect(stack.model.calls.findLast(({ role }) => role === 'coder')?.text).toContain('Name the unit of the price.');
});
