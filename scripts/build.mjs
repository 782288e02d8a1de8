// Builds dist/ through turbo, which skips whatever has not changed.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const env = { ...process.env, TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1' };
const flags = ['--output-logs=errors-only', '--ui=stream', '--cache=local:rw'];
if (!existsSync('dist/web')) console.error('Building. The first time takes about a minute.');
const { status, stdout, stderr, error } = spawnSync('turbo', ['run', 'bundle', 'bundle:web', ...flags], {
  env,
  encoding: 'utf8',
});
if (status !== 0) {
  console.error(error ? `${error.message}. Run \`npm ci\` first.` : `${stdout}${stderr}`);
  process.exitCode = 1;
}
