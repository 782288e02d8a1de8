// Builds the Next.js server into dist/web, with no link that leads out of it.
import { execFileSync } from 'node:child_process';
import { rmSync, mkdirSync } from 'node:fs';

const env = { ...process.env, NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' };
execFileSync('next', ['build'], { cwd: 'apps/web', env, stdio: 'inherit' });

rmSync('dist/web', { recursive: true, force: true });
mkdirSync('dist', { recursive: true });
// Node's own copy follows only the topmost link in some versions.
execFileSync('cp', ['-RL', 'apps/web/.next/standalone', 'dist/web']);
execFileSync('cp', ['-RL', 'apps/web/.next/static', 'dist/web/apps/web/.next/static']);
