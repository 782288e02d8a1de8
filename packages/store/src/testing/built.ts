import { join } from 'node:path';
import { packageRoot } from '../package-root.ts';
import { askRun } from './ask-run.ts';

/** The path of dist/cli.js or dist/worker.js, built from the present source, once for a run of the tests. */
export async function built(entry: 'cli' | 'worker'): Promise<string> {
  await askRun('bundle');
  return join(packageRoot(), 'dist', `${entry}.js`);
}
