// Saves the demo's data as this version stores it, with what the command line shows of it, in prisma/releases.
// Every later version's tests restore each such sample, and must show the same.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const sample = `prisma/releases/${version}`;
const home = mkdtempSync(join(tmpdir(), 'capstan-release-'));
const env = { PATH: process.env.PATH, HOME: home, CAPSTAN_HOME: home };
const capstan = (...args) => execFileSync(process.execPath, ['dist/cli.js', ...args], { env, encoding: 'utf8' });

const up = spawn(process.execPath, ['dist/cli.js', 'up', '--port', '0'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
const stopped = once(up, 'close');
try {
  await Promise.race([once(up.stdout, 'data'), stopped]);
  const ids = JSON.parse(capstan('ticket', 'list', '--json')).map(({ id }) => id);
  for (const id of ids)
    await once(spawn(process.execPath, ['dist/cli.js', 'ticket', 'wait', id], { env, stdio: 'ignore' }), 'close');

  const tickets = ids.map((id) => {
    const { title, status, costUsd, branch, escalation } = JSON.parse(capstan('ticket', 'show', id, '--json'));
    const events = capstan('events', '--ticket', id)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).event);
    const waiting = escalation && { id: escalation.id, reason: escalation.reason, findings: escalation.findings };
    return { shown: { id, title, status, costUsd, branch, escalation: waiting }, events: events.join(' ') };
  });
  mkdirSync('prisma/releases', { recursive: true });
  rmSync(`${sample}.dump`, { force: true });
  capstan('backup', `${sample}.dump`);
  chmodSync(`${sample}.dump`, 0o644);
  writeFileSync(`${sample}.json`, JSON.stringify(tickets));
  execFileSync('oxfmt', [`${sample}.json`]);
  console.log(`Wrote ${sample}.dump and ${sample}.json`);
} finally {
  up.kill('SIGINT');
  await stopped;
  rmSync(home, { recursive: true, force: true });
}
