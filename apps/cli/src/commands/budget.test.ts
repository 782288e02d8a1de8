import { expect, test } from 'vitest';
import { openTerminal } from '../client/testing/terminal.ts';

test("a manager sets a known repository's budget, though only a lead may add one", async () => {
  const { runAs, json } = await openTerminal();
  const set = ['budget', 'set', '--monthly', '7', '--repo', 'shop'];
  expect(await runAs('manager', ...set)).toMatchObject({ code: 1, stderr: expect.stringContaining('role lead') });
  await json('ticket', 'add', 'Later', '--repo', 'shop', '--draft');
  expect(await runAs('manager', ...set)).toMatchObject({ code: 0, stdout: expect.stringContaining('$7.00') });
});
