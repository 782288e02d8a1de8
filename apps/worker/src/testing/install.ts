import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { gitIn, temporaryFolder } from '@capstan/workspace/testing/project';

/** Commits the lock file that a developer's own install would leave. */
export async function commitInstall(repository, manager, registry) {
  const env = { PATH: process.env.PATH, HOME: temporaryFolder(), npm_config_registry: registry.url };
  await promisify(execFile)(manager, ['install'], { cwd: repository, env });
  gitIn(repository, 'add', '-A');
  gitIn(repository, 'commit', '-q', '-m', 'Lock the packages');
}
