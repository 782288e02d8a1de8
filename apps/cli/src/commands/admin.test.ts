import { getMe } from '@capstan/api/contract/session';
import { openBrowser } from '@capstan/api/testing/browser';
import { expect, test } from 'vitest';
import { createTestApi, TEST_URL } from '@capstan/api/testing/api';
import { TEST_KEY } from '@capstan/store/testing/store';
import { newOperator } from '../stack/testing/operator.ts';

test('`admin link` lets an admin back in who has no token and no password', async () => {
  const [{ json, run }, { app, store }] = await Promise.all([newOperator(), createTestApi()]);
  await store.db.apiToken.deleteMany();
  const server = { DATABASE_URL: store.databaseUrl, CAPSTAN_KEY: TEST_KEY, CAPSTAN_URL: TEST_URL };
  const browser = openBrowser(app);
  await browser.visit((await json(['admin', 'link'], server)).url);
  expect((await browser.api(getMe)).roles).toEqual(['admin']);
  expect((await run(['admin', 'link', 'nobody@example.com'], server)).stderr).toMatch(/Nobody has the address/);
});
