import { randomBytes } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dummyKey, eventually, newOperator } from './testing/operator.ts';
import { createSmallRepository } from './testing/small-job.ts';

const DISK_BYTES = 120 * 2 ** 20;

/** Gives a command a small disk of its own at `path`. A second namespace makes it an ordinary user again. */
const onSmallDisk = (path: string, bytes: number) => [
  ...'unshare --map-root-user --mount sh -c'.split(' '),
  `mkdir "$0" && mount -t tmpfs -o size=${bytes} none "$0" && exec unshare --map-user=1000 --map-group=1000 "$@"`,
  path,
];

test('a first start on a full disk says so', async () => {
  const operator = await newOperator();
  const { code, stderr } = await operator.start(['ticket', 'list'], {}, onSmallDisk(operator.home, 2 ** 20)).done;
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/^capstan: The disk is full/) });
});

test('when the disk fills, commands say so; once there is room, everything that was accepted is there', async () => {
  const operator = await newOperator();
  const up = await operator.up([], await dummyKey(), onSmallDisk(operator.home, DISK_BYTES));
  const disk = `/proc/${up.pid}/root${operator.home}`;
  const remote = { CAPSTAN_URL: up.url, CAPSTAN_TOKEN: readFileSync(join(disk, 'token'), 'utf8') };
  createSmallRepository(join(operator.folder, 'repository'));
  writeFileSync(join(operator.folder, 'body'), randomBytes(15_000).toString('base64'));
  const add = (title: string) =>
    operator.run(['ticket', 'add', title, '--repo', 'repository', '--body-file', 'body', '--draft'], remote);

  expect(await add('Before')).toMatchObject({ code: 0 });
  expect(() => writeFileSync(join(disk, 'filler'), Buffer.alloc(DISK_BYTES))).toThrow(/ENOSPC/);
  expect(await add('During')).toMatchObject({ code: 1, stderr: expect.stringContaining('disk is full') });

  rmSync(join(disk, 'filler'));
  await eventually(async () => expect(await add('After')).toMatchObject({ code: 0 }));
  const tickets = await operator.json(['ticket', 'list'], remote);
  expect(tickets.map(({ title }) => title).toSorted()).toEqual(['After', 'Before']);
});
