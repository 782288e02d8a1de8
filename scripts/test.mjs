// Every check. One that fails does not stop the rest.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

const IN_TURN = [
  ['format', 'oxfmt --check'],
  ['lint', 'npm run --silent lint'],
  ['types', 'npm run --silent typecheck'],
  ['unit and integration tests', 'vitest run'],
];

// No test may reach a real provider, database or installation.
const REAL = /^(ANTHROPIC_|OPENAI_|CAPSTAN_|DATABASE_URL$|PG[A-Z]+$|(GITHUB|GH|GITEA)_TOKEN$)/;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REAL.test(name)));

const failed = [];
async function judge(name, child) {
  const [status] = await once(child, 'close');
  if (status !== 0) failed.push(name);
}

// The browser's journeys run one at a time and leave the other cores idle, so they go beside the rest.
const browser = spawn('playwright test 2>&1', { shell: true, env, stdio: ['ignore', 'pipe', 'inherit'] });
const browsed = Promise.all([text(browser.stdout), judge('browser tests', browser)]);

for (const [name, command] of IN_TURN) {
  console.log(`\n== ${name} ==`);
  await judge(name, spawn(command, { shell: true, env, stdio: 'inherit' }));
}
const [journeys] = await browsed;
console.log(`\n== browser tests ==\n${journeys}`);

console.log(failed.length === 0 ? 'All checks passed.' : `Failed: ${failed.join(', ')}.`);
process.exitCode = failed.length === 0 ? 0 : 1;
