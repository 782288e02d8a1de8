import { jsonLines, multiplyTasks } from '@capstan/lab/testing/tasks';
import { expect, test } from './fixtures.ts';
import { expectSound } from './soundness.ts';

test('an experiment is started from a file, resumed past its budget, and read down to a trial', async ({ page }) => {
  await page.goto('/lab');
  await page.getByRole('button', { name: 'New experiment' }).click();
  const buffer = Buffer.from(jsonLines(multiplyTasks(3)));
  await page.getByLabel('Choose a file').setInputFiles({ name: 'own.jsonl', mimeType: 'text/plain', buffer });
  await expect(page.getByRole('group', { name: 'Tasks' })).toContainText('own.jsonl');
  await page.getByLabel('Test the lab itself').check();
  await page.getByLabel('Budget').fill('0.01');
  await page.getByRole('button', { name: 'Start' }).click();

  await expect(page.getByText('has no room for another call')).toBeVisible({ timeout: 90_000 });
  await page.getByLabel('Budget in all').fill('1');
  await page.getByRole('button', { name: 'Resume' }).click();
  await expect(page.getByText('Finished', { exact: true })).toBeVisible({ timeout: 90_000 });
  await expect(page.getByText('says nothing about any real model')).toBeVisible();
  await expect(page.getByRole('row', { name: /^Real feedback 100.0% 2 of 2/ })).toBeVisible();
  await expectSound(page, 'an experiment');

  await page.getByRole('button', { name: /^Times\// }).click();
  await page.getByRole('button', { name: 'Feedback 2' }).click();
  await expect(page.getByRole('dialog')).toContainText('Input: times(5)');
});
