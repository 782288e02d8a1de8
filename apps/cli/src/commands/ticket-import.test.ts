import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openTerminal } from '../client/testing/terminal.ts';

test('`ticket import` previews, imports once, and names the fault of a bad file', async () => {
  const { folder, json, run, store } = await openTerminal();
  writeFileSync(join(folder, 'backlog.csv'), 'Key,Title,Description,Status\nA-1,Cart,In cents.,\nA-2,Banner,,Done\n');
  writeFileSync(join(folder, 'cut.csv'), 'Title\nCart\n"Ban');
  const words = ['ticket', 'import', 'backlog.csv', '--repo', 'shop'];
  const found = {
    tickets: [{ key: 'A-1', title: 'Cart', body: 'In cents.' }],
    skipped: [{ row: 3, reason: 'It is finished (Done)' }],
  };
  expect(await json(...words, '--dry-run')).toMatchObject(found);
  expect(await json(...words)).toMatchObject(found);
  expect((await run(...words)).stdout).toContain('Imported 0 drafts and skipped 2.');
  expect((await run('ticket', 'import', 'cut.csv', '--repo', 'shop')).stderr).toContain('Row 3 has a quotation mark');
  expect(await store.db.ticket.findMany()).toMatchObject([{ title: 'Cart', status: 'draft' }]);
});
