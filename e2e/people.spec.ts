import { createClient } from '@capstan/api/client';
import { getMe } from '@capstan/api/contract/session';
import { DEMO_TICKETS } from '@capstan/demo';
import { emailOf, expect, PASSWORD, test } from './fixtures.ts';

test('an invitation is made, and is in the audit log', async ({ page }) => {
  await page.goto('/settings/people');
  await page.getByRole('button', { name: 'Invite a person' }).click();
  await page.getByLabel('Email').fill('invited@example.com');
  await page.getByRole('checkbox', { name: /^Manager/ }).check();
  await page.getByRole('button', { name: 'Make a link' }).click();
  const link = await page.getByLabel('Invitation link').inputValue();
  await page.keyboard.press('Escape');

  await page
    .getByRole('row', { name: /invited@example.com/ })
    .getByRole('button', { name: 'Revoke' })
    .click();
  await expect(page.getByRole('row', { name: /invited@example.com/ })).toHaveCount(0);
  await page.getByRole('link', { name: 'Audit log' }).click();
  await expect(page.getByRole('row', { name: /Admin Invite a person.*invited@example.com/ })).toBeVisible();
  await page.goto(link);
  await expect(page.getByRole('main').getByRole('alert')).toContainText(/invitation/i);
});

test('a manager is offered only what a manager can do, has a token, and signs out and in', async ({ stack, join }) => {
  const page = await join('Manager One', 'manager');
  await expect(page.getByRole('table')).toBeVisible();
  await expect(page.getByRole('link', { name: 'New ticket' })).toHaveCount(0);
  await expect(page.getByRole('checkbox')).toHaveCount(0);
  await page.goto('/tickets/new');
  await expect(page.getByText('This needs the lead role')).toBeVisible();
  await page.goto('/inbox');
  await page.getByRole('button', { name: DEMO_TICKETS[1]!.title }).click();
  await expect(page.getByText('This waits for a gatekeeper.')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Waive' })).toHaveCount(0);

  await page.goto('/settings/tokens');
  await page.getByRole('button', { name: 'Create a token' }).click();
  await page.getByLabel('Name').fill('Reports');
  await page.keyboard.press('Enter');
  const api = createClient({ url: stack.url, token: await page.getByRole('textbox', { name: 'Token' }).inputValue() });
  expect(await api(getMe)).toMatchObject({ name: 'Manager One' });
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Revoke' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click();
  await expect(page.getByText('No tokens')).toBeVisible();
  await expect(api(getMe)).rejects.toMatchObject({ status: 401 });
  await expect(page.getByRole('link', { name: 'Audit log' })).toHaveCount(0);

  await page.getByRole('link', { name: 'Your account' }).click();
  await page.getByRole('button', { name: 'Dark' }).click();
  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(page).toHaveURL(/sign-in/);
  await page.goto('/inbox?view=resolved');
  await page.getByLabel('Email').fill(emailOf('Manager One'));
  await page.getByLabel('Password').fill('not the password');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('main').getByRole('alert')).toContainText(/password/i);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/\/inbox\?view=resolved/);
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
});
