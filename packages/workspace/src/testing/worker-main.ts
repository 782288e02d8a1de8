import { readFileSync } from 'node:fs';
import { DEFAULT_SETTINGS } from '@capstan/core';
import { openWorkspace, runSandboxed } from '../index.ts';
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
    const timeoutMs = 100_000;
    const { output } = command.startsWith('bare: ')
      ? await runSandboxed({
          sandbox: 'bubblewrap',
          folder: checkout.root,
          command: command.slice(6),
          timeoutMs,
          processes: 20,
        })
      : await checkout.run(command, { timeoutMs, services: command.includes('psql') });
    console.log(JSON.stringify(output.trim()));
  }
  await mirror.push(await checkout.commit({ parents: [commit], message: 'Work' }), `capstan/${process.pid}-${round}`);
  await checkout.release();
}
await workspace.reclaim();
