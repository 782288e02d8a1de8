import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '@capstan/store/package-root';
import { createEmptyDatabase } from '@capstan/store/testing/database';
import { expect, test } from 'vitest';
import { newOperator } from '../stack/testing/operator.ts';

// `npm run release-sample` writes these. Once a version is released, its sample never changes.
const releases = join(packageRoot(), 'prisma/releases');
const versions = readdirSync(releases).flatMap((name) => /^(.+)\.dump$/.exec(name)?.[1] ?? []);

test.each(versions)('what version %s stored opens whole, and its waiting tickets can be decided', async (version) => {
  const operator = await newOperator();
  const database = { DATABASE_URL: await createEmptyDatabase() };
  await operator.json(['restore', join(releases, `${version}.dump`)], database);

  const tickets = JSON.parse(readFileSync(join(releases, `${version}.json`), 'utf8'));
  expect(tickets).not.toEqual([]);
  await Promise.all(
    tickets.map(async ({ shown, events }) => {
      expect(await operator.json(['ticket', 'show', shown.id], database)).toMatchObject(shown);
      const { stdout } = await operator.run(['events', '--ticket', shown.id], database);
      const names = stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).event);
      expect(names.join(' ')).toBe(events);
      if (shown.escalation) await operator.json(['inbox', 'resolve', shown.escalation.id, 'cancel'], database);
    }),
  );
});
