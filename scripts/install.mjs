// Installs the npm packages if they are missing or older than the lock file. It runs before there are any to import.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Capstan needs Node.js 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error('Installing npm packages.');
  // No package needs its install script, and Prisma's would download an engine that is never used.
  const flags = ['--include=dev', '--ignore-scripts', '--loglevel=error'];
  process.exitCode = spawnSync('npm', ['ci', ...flags], { stdio: ['ignore', 2, 2] }).status ?? 1;
}
