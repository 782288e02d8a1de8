import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '@capstan/store/package-root';

const ENTRIES = { supervisor: 'supervisor.js', worker: 'worker.js', web: 'web/apps/web/server.js' };

/** The built entry of one of the stack's processes. */
export function builtEntry(part: keyof typeof ENTRIES): string {
  const path = join(packageRoot(), 'dist', ENTRIES[part]);
  if (!existsSync(path)) throw new Error(`${path} is missing. Run \`npm run build\` in ${packageRoot()}.`);
  return path;
}
