import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { BUBBLEWRAP, ISOLATION, PROC } from './probe.ts';
import { exceededBy } from './usage.ts';

test("a sandbox that is still being built is not charged with the machine's processes", async () => {
  const [program, ...start] = BUBBLEWRAP;
  const args = [...start, ...ISOLATION, '--ro-bind', '/', '/', ...PROC, '--info-fd', '3', 'true'];
  const verdicts = new Set();

  for (let run = 0; run < 150; run++) {
    const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
    const closed = once(child, 'close');
    const [info] = await once(child.stdio[3], 'data');
    const pid = Number(/\d+/.exec(info)[0]);
    const watch = async () => {
      do verdicts.add(await exceededBy(pid, { processes: 2, memoryBytes: 2 ** 30, spareDiskBytes: 0 }));
      while (child.exitCode === null);
    };
    await Promise.all([closed, watch(), watch(), watch()]);
  }
  expect([...verdicts]).toEqual([null]);
});
