// Takes one small ticket through the real API, on a throwaway repository and home. It spends up to $1.
import { spawnSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createSampleRepository, DEMO_TICKETS } from '@capstan/demo';

const { ANTHROPIC_API_KEY, DATABASE_URL: _database, CAPSTAN_URL: _url, ...inherited } = process.env;
if (!ANTHROPIC_API_KEY) {
  console.error('Set ANTHROPIC_API_KEY to run this. It calls the real API and spends up to $1.');
  process.exit(1);
}

const folder = mkdtempSync(join(tmpdir(), 'capstan-live-'));
const [repository, home] = [join(folder, 'shop'), join(folder, 'home')];
await createSampleRepository(repository);

const [{ title, body }] = DEMO_TICKETS;
const { status } = spawnSync(
  process.execPath,
  ['dist/cli.js', 'run', title, '--body', body, '--repo', repository, '--budget', '1'],
  {
    env: { ...inherited, ANTHROPIC_API_KEY, CAPSTAN_HOME: home },
    stdio: 'inherit',
  },
);
console.error(`\nTo read its turns: CAPSTAN_HOME=${home} npm start`);
process.exit(status ?? 1);
