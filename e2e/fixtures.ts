import type { Input, PersonRole } from '@capstan/api/contract/endpoint';
import { createSignInLink, invite } from '@capstan/api/contract/people';
import { addRepository } from '@capstan/api/contract/repositories';
import { getMe } from '@capstan/api/contract/session';
import { storeProviderKey } from '@capstan/api/contract/settings';
import { createTicket, getTicket, type Ticket } from '@capstan/api/contract/tickets';
import type { Status } from '@capstan/core';
import type { Script } from '@capstan/demo';
import { test as base, expect, type BrowserContext, type Page } from '@playwright/test';
import { DUMMY_KEY, startStack, type Stack } from './stack.ts';

type NewTicket = Omit<Input<typeof createTicket>['body'], 'repositoryId'> & { repositoryId?: string; script?: Script };

export interface ReadyStack extends Stack {
  /** A repository that is not the demo's, served by `model`. */
  shopId: string;
  /** Gives the ticket's id. Titles must differ, since they pick the script. */
  addTicket(ticket: NewTicket): Promise<string>;
  waitFor(id: string, status: Status): Promise<Ticket>;
}

interface TestFixtures {
  /** Invites a new person, who joins in a browser of their own. */
  join: (name: string, ...roles: PersonRole[]) => Promise<Page>;
}

interface WorkerFixtures {
  stack: ReadyStack;
  adminCookies: Awaited<ReturnType<BrowserContext['storageState']>>;
}

export const PASSWORD = 'a long enough password';
export const emailOf = (name: string) => `${name.toLowerCase().replaceAll(' ', '-')}@example.com`;

/** Every journey shares one stack, so each makes tickets of its own. `page` is signed in as the admin. */
export const test = base.extend<TestFixtures, WorkerFixtures>({
  stack: [
    async ({}, use) => {
      const stack = await startStack();
      const { api, model, scripts } = stack;
      await api(storeProviderKey, {
        params: { provider: 'anthropic' },
        body: { apiKey: DUMMY_KEY, baseUrl: model.url },
      });
      const shop = await api(addRepository, { body: { address: stack.makeRepository('shop') } });
      await use({
        ...stack,
        shopId: shop.id,
        async addTicket({ script, ...ticket }) {
          if (script) scripts.set(ticket.title, script);
          return (await api(createTicket, { body: { repositoryId: shop.id, ...ticket } })).id;
        },
        async waitFor(id, status) {
          const read = () => api(getTicket, { params: { id } });
          const settled = [status, 'waiting', 'pr_open'];
          await expect
            .poll(async () => settled.includes((await read()).status), { intervals: [200], timeout: 180_000 })
            .toBe(true);
          const ticket = await read();
          expect(ticket.status, ticket.escalation?.summary).toBe(status);
          return ticket;
        },
      });
      await stack.stop();
    },
    { scope: 'worker', timeout: 180_000 },
  ],

  adminCookies: [
    async ({ stack: { api }, playwright }, use) => {
      const link = await api(createSignInLink, { params: { id: (await api(getMe)).id } });
      const request = await playwright.request.newContext({ baseURL: undefined, storageState: undefined });
      await request.get(link.url);
      await use(await request.storageState());
      await request.dispose();
    },
    { scope: 'worker' },
  ],
  baseURL: ({ stack }, use) => use(stack.url),
  storageState: ({ adminCookies }, use) => use(adminCookies),

  page: async ({ page }, use) => {
    const errors: Error[] = [];
    page.on('pageerror', (error) => errors.push(error));
    await use(page);
    expect(errors).toEqual([]);
  },

  join: async ({ stack, browser }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async (name, ...roles) => {
      const { url } = await stack.api(invite, { body: { email: emailOf(name), roles } });
      const context = await browser.newContext({ storageState: { cookies: [], origins: [] } });
      contexts.push(context);
      const page = await context.newPage();
      await page.goto(url);
      await page.getByLabel('Name').fill(name);
      await page.getByLabel('Password').fill(PASSWORD);
      await page.getByRole('button', { name: 'Join' }).click();
      await expect(page.getByRole('heading', { name: 'Queue' })).toBeVisible();
      return page;
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});

export { expect };
