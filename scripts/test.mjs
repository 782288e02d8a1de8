// Every check, cheapest first. One that fails does not stop the rest.
import { spawnSync } from 'node:child_process';

const long = process.argv.includes('--long');

const CHECKS = [
  ['format', 'oxfmt --check'],
  ['lint', 'npm run --silent lint'],
  ['types', 'npm run --silent typecheck'],
  ['unit and integration tests', `vitest run${long ? '' : ' --exclude "**/*.long.test.ts"'}`],
  ['browser tests', 'playwright test'],
];

// No test may reach a real provider, database or installation.
const REAL = /^(ANTHROPIC_|OPENAI_|CAPSTAN_|DATABASE_URL$|PG[A-Z]+$|(GITHUB|GH|GITEA)_TOKEN$)/;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REAL.test(name)));

const failed = CHECKS.filter(([name, command]) => {
  console.log(`\n== ${name} ==`);
  return spawnSync(command, { shell: true, env, stdio: 'inherit' }).status !== 0;
});

console.log(failed.length === 0 ? '\nAll checks passed.' : `\nFailed: ${failed.map(([name]) => name).join(', ')}.`);
process.exitCode = failed.length === 0 ? 0 : 1;
