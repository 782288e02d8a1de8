import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { SAMPLE_FILES } from './files.ts';

/** Nothing of the machine or the moment reaches the commit, so every worker builds the same one. */
const GIT_ENVIRONMENT = {
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Capstan demo',
  GIT_AUTHOR_EMAIL: 'demo@capstan.invalid',
  GIT_AUTHOR_DATE: '2027-01-01T00:00:00Z',
  GIT_COMMITTER_NAME: 'Capstan demo',
  GIT_COMMITTER_EMAIL: 'demo@capstan.invalid',
  GIT_COMMITTER_DATE: '2027-01-01T00:00:00Z',
};

const git = (cwd: string, ...args: string[]) =>
  execa('git', args, { cwd, extendEnv: false, env: { PATH: process.env.PATH, ...GIT_ENVIRONMENT } });

/** Builds the sample repository in `folder`, unless it is there already. Resolves to the commit of `main`. */
export async function createSampleRepository(folder: string): Promise<string> {
  const isBuilt = () => existsSync(join(folder, '.git'));
  if (!isBuilt()) {
    await mkdir(dirname(folder), { recursive: true });
    const draft = await mkdtemp(`${folder}-draft-`);
    try {
      await build(draft);
      await rename(draft, folder);
    } catch (error) {
      await rm(draft, { recursive: true, force: true });
      // Another worker with the same home may have finished first.
      if (!isBuilt()) throw error;
    }
  }
  return (await git(folder, 'rev-parse', 'main')).stdout;
}

async function build(folder: string): Promise<void> {
  for (const [path, content] of Object.entries(SAMPLE_FILES)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
  await git(folder, 'init', '--initial-branch=main', '--object-format=sha1', '--template=');
  await git(folder, 'add', '.');
  await git(folder, 'commit', '--message=Open the shop');
}
