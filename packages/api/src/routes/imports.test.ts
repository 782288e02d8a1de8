import { registerRepository } from '@capstan/store';
import { expect, test } from 'vitest';
import { importTickets } from '../contract/imports.ts';
import { createTestApi } from '../testing/api.ts';

const FILE = 'Title,Tags,Priority,Status\nRound the total,"cart, money",High,\nOld banner,,,Done\nSlow search,,,';

async function importer() {
  const { store, as } = await createTestApi();
  const { id } = await registerRepository(store, '/srv/shop');
  const send = (file, dryRun = false) =>
    as('lead')(importTickets, { body: { repositoryId: String(id), base64: btoa(file), dryRun } });
  return { store, send };
}

test('a dry run stores nothing, an import makes drafts, and a second adds only what is new', async () => {
  const { store, send } = await importer();
  const skipped = [{ row: 3, reason: 'It is finished (Done)' }];
  expect(await send(FILE, true)).toMatchObject({ tickets: [{ id: null }, { id: null }], skipped });
  expect(await store.db.ticket.count()).toBe(0);

  expect(await send(FILE)).toMatchObject({ tickets: [{ id: '1' }, { id: '2' }], skipped });
  expect(await store.db.ticket.findFirst()).toMatchObject({ status: 'draft', labels: ['cart', 'money'], priority: 1 });

  const again = await send(`${FILE}\nDark mode,,,`);
  expect(again.tickets).toMatchObject([{ title: 'Dark mode' }]);
  expect(again.skipped[0]).toEqual({ row: 2, reason: 'It is already imported as ticket 1' });
});

test('a fault in the last row imports nothing', async () => {
  const { store, send } = await importer();
  await expect(send(`${FILE}\n"Cut`)).rejects.toMatchObject({ status: 400, message: expect.stringMatching(/^Row 5/) });
  expect(await store.db.ticket.count()).toBe(0);
});

test('two imports of one file at once make each ticket once', async () => {
  const { store, send } = await importer();
  const rows = Array.from({ length: 500 }, (_, i) => `Ticket ${i}`);
  const results = await Promise.all([rows, rows.toReversed()].map((titles) => send(['Title', ...titles].join('\n'))));
  expect(results.flatMap(({ tickets }) => tickets)).toHaveLength(500);
  expect(await store.db.ticket.count()).toBe(500);
});
