import { expect, test, vi } from 'vitest';
import { sharedReads } from './shared-reads.ts';

test('a crowd shares a read, and nobody is given one that began before they asked', async () => {
  const share = sharedReads();
  const reads = [];
  const ask = (key) => share(key, () => new Promise((resolve, reject) => reads.push({ resolve, reject })));

  const first = ask('queue');
  const crowd = Array.from({ length: 50 }, () => ask('queue'));
  const other = ask('counts');
  expect(reads).toHaveLength(2);

  reads[0].reject(new Error('lost'));
  reads[1].resolve('counted');
  await expect(first).rejects.toThrow('lost');
  await vi.waitFor(() => expect(reads).toHaveLength(3));
  const late = ask('queue');
  reads[2].resolve('second');
  await vi.waitFor(() => expect(reads).toHaveLength(4));
  reads[3].resolve('third');

  expect(new Set(await Promise.all(crowd))).toEqual(new Set(['second']));
  expect([await other, await late]).toEqual(['counted', 'third']);
});
