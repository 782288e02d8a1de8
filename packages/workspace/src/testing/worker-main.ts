import { readFileSync } from 'node:fs';
import { DEFAULT_SETTINGS } from '@capstan/core';
import { openWorkspace } from '../index.ts';
import type { Errand } from './worker.ts';

const { home, address, commands, settings, rounds = 1, demo }: Errand = JSON.parse(readFileSync(0, 'utf8'));
const workspace = openWorkspace({ home, sandbox: 'bubblewrap', diskLimitBytes: 0 });
const mirror = workspace.mirror({ id: 1, address, demo });

for (let round = 0; round < rounds; round++) {
  const commit = await mirror.requireTip((await mirror.fetch()).defaultBranch);
  const signal = new AbortController().signal;
  const checkout = await mirror.checkout({
    commit,
    baseCommit: commit,
    settings: { ...DEFAULT_SETTINGS, ...settings },
    secrets: {},
    signal,
  });
  for (const command of commands) {
    console.log(JSON.stringify((await checkout.run(command, { timeoutMs: 100_000, services: true })).output.trim()));
  }
  await mirror.push(await checkout.commit({ parents: [commit], message: 'Work' }), `capstan/${process.pid}-${round}`);
  await checkout.release();
}
await workspace.reclaim();
