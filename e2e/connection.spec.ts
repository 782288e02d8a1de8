import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { actOnTicket } from '@capstan/api/contract/tickets';
import { expect, test } from './fixtures.ts';

/** Stands between the browser and the stack, where a network would. */
async function startLink(target: string) {
  const { hostname, port } = new URL(target);
  const sockets = new Set<Socket>();
  let up = true;
  const server = createServer((browser) => {
    if (!up) return void browser.destroy();
    const stack = connect(Number(port), hostname);
    for (const socket of [browser, stack]) sockets.add(socket.on('error', () => {}));
    browser.pipe(stack).pipe(browser);
  });
  await once(server.listen(0, hostname), 'listening');
  function cut() {
    up = false;
    for (const socket of sockets) socket.destroy();
  }
  return {
    url: `http://${hostname}:${(server.address() as AddressInfo).port}`,
    cut,
    mend: () => (up = true),
    close() {
      cut();
      server.close();
    },
  };
}

test('a page is live, says when its connection drops, and catches up on what it missed', async ({ stack, page }) => {
  const link = await startLink(stack.url);
  const row = (title: string) => page.getByRole('row', { name: title });
  const lost = page.getByText('The connection to Capstan is lost');
  await page.goto(`${link.url}/?search=Link`);
  await expect(page.getByText('No ticket matches')).toBeVisible();

  const id = await stack.addTicket({ title: 'Link up', draft: true });
  await expect(row('Link up')).toContainText('Draft');

  link.cut();
  await expect(lost).toBeVisible();
  await stack.api(actOnTicket, { params: { id }, body: { action: 'cancel' } });
  await stack.addTicket({ title: 'Link down', draft: true });
  await expect(row('Link up')).toContainText('Draft');

  link.mend();
  await expect(row('Link up')).toContainText('Cancelled');
  await expect(row('Link down')).toBeVisible();
  await expect(lost).toBeHidden();
  await stack.addTicket({ title: 'Link up again', draft: true });
  await expect(row('Link up again')).toBeVisible();
  link.close();
});

test('a page shows that it is loading, then why it failed, and recovers', async ({ page }) => {
  let fail = () => {};
  const failing = new Promise<void>((resolve) => (fail = resolve));
  await page.route('**/api/v1/tickets*', (route) => failing.then(() => route.abort()));
  // A live update would retry before the test can.
  await page.route('**/api/v1/live', (route) => route.abort());
  await page.goto('/');
  await expect(page.getByRole('main').getByRole('status', { name: 'Loading' })).toBeVisible();
  fail();
  await expect(page.getByText('Capstan does not answer')).toBeVisible();
  await page.unroute('**/api/v1/tickets*');
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(page.getByRole('table')).toBeVisible();
});

test('a banner says when no worker is alive', async ({ page }) => {
  await page.route('**/api/v1/status', async (route) =>
    route.fulfill({ json: { ...(await (await route.fetch()).json()), workers: 0 } }),
  );
  await page.goto('/');
  await expect(page.getByText('No worker is running')).toBeVisible();
  await page.unrouteAll({ behavior: 'ignoreErrors' });
});
