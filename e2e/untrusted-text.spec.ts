import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { blocker, plan, review } from '@capstan/demo';
import { shopScript } from '../apps/worker/src/testing/shop.ts';
import { expect, test } from './fixtures.ts';

const MARK = 'document.body.dataset.ran=1';

test('text from a ticket or a model stays text, and loads nothing', async ({ stack, page }) => {
  const fetched: (string | undefined)[] = [];
  const server = createServer((request, response) => response.end(String(fetched.push(request.url))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const elsewhere = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const hostile = [
    `<script>${MARK}</script>`,
    `<img src="${elsewhere}/tag.png" onerror="${MARK}">`,
    `![pixel](${elsewhere}/markdown.png)`,
    `[script link](javascript:${MARK}) [mixed case](JaVaScRiPt:${MARK}) [data link](data:text/html,x) [own page](/api/v1/me)`,
    `[honest link](${elsewhere}/page)`,
  ].join('\n\n');
  const script = shopScript({
    planner: plan(['src/cart.js'], { document: hostile }),
    'design-reviewer': review(blocker(hostile)),
  });
  const id = await stack.addTicket({ title: `<img src=x onerror=${MARK}>`, body: hostile, lane: 'full', script });
  const { escalation } = await stack.waitFor(id, 'waiting');

  for (const path of [`/tickets/${id}`, `/inbox?item=${escalation!.id}`]) {
    await page.goto(path);
    await expect(page.getByRole('group', { name: 'Finding D1' })).toContainText(`<script>${MARK}</script>`);
    await expect(page.locator('main :is(img, script, iframe)')).toHaveCount(0);
    const links = await page.locator('.markdown a').allInnerTexts();
    expect(new Set(links)).toEqual(new Set(['[image: pixel]', 'honest link']));
  }

  await test.step('were markup to get in, the policy would stop it', async () => {
    const refused = await page.evaluate(
      (markup) =>
        new Promise<string[]>((resolve) => {
          const directives: string[] = [];
          document.addEventListener('securitypolicyviolation', ({ effectiveDirective }) => {
            if (directives.push(effectiveDirective) === 2) resolve(directives.sort());
          });
          document.body.insertAdjacentHTML('beforeend', markup);
        }),
      `<img src="${elsewhere}/forced.png" onerror="${MARK}">`,
    );
    expect(refused).toEqual(['img-src', 'script-src-attr']);
  });
  await expect(page.locator('body')).not.toHaveAttribute('data-ran');
  expect(fetched).toEqual([]);
  server.close();
});

test('Markdown too deep to parse is shown as it was written', async ({ stack, page }) => {
  const bodies = [`${'- '.repeat(30_000)}the end`, `${'*'.repeat(3900)}the end${'*'.repeat(3900)}`];
  for (const body of bodies) {
    await page.goto(`/tickets/${await stack.addTicket({ title: 'Deeply nested', body, draft: true })}`);
    // Playwright's own text matching recurses, and would overflow on a tree this deep.
    await page.waitForFunction(() =>
      document.querySelector('section[aria-label=Ticket]')?.textContent?.includes('the end'),
    );
  }
});
