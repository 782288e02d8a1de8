import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DEFAULT_SETTINGS } from '@capstan/core';
import { openWorkspace } from '@capstan/workspace';
import { start, withFolder } from './rig/machine.ts';
import { median, ms, progress, repeated, table, timeOf, verdict } from './rig/report.ts';
import { commitAll, git } from './workload/project.ts';

const FILES = 50_000;
const FILES_IN_A_FOLDER = 50;
const PACKAGES = ['eslint@9', 'jest@29', 'typescript@5', 'webpack@5'];
const TARGET = 0.2;

/** Times a checkout up to its first command, against `git clone` and `npm ci` from npm's own cache. */
export async function checkout(folder: string): Promise<void> {
  const origin = join(folder, 'large-repository');
  if (!existsSync(origin)) await createRepository(origin);

  await withFolder(async (home) => {
    const fresh = await timeOf(async () => {
      await git(home, 'clone', '-q', `file://${origin}`, 'clone');
      await start('npm', ['ci', '--prefer-offline', '--no-audit'], join(home, 'clone'));
    });

    const mirror = openWorkspace({ home: join(home, 'home'), sandbox: 'bubblewrap' }).mirror({
      id: 1,
      address: origin,
    });
    async function open() {
      const startedAt = performance.now();
      const commit = await mirror.requireTip((await mirror.fetch()).defaultBranch);
      const settings = { ...DEFAULT_SETTINGS, setup: 'npm ci' };
      const { signal } = new AbortController();
      const opened = await mirror.checkout({ commit, baseCommit: commit, settings, secrets: {}, signal });
      const { exitCode, output } = await opened.run('test -x node_modules/.bin/tsc', { timeoutMs: 60_000 });
      if (exitCode !== 0) throw new Error(`The dependencies are not in place: ${output}`);
      return { opened, time: performance.now() - startedAt };
    }

    const first = await open();
    const beside = await open();
    await first.opened.release();
    const after = await repeated(5, async () => {
      const { opened, time } = await open();
      await opened.release();
      return time;
    });
    await beside.opened.release();

    const row = (name: string, time: number) => [name, ms(time), (time / fresh).toFixed(2)];
    const judged = (name: string, time: number) => [...row(name, time), verdict(time <= fresh * TARGET)];
    table(
      `A checkout of ${FILES.toLocaleString('en')} files, dependencies in place`,
      ['', 'Time', 'Ratio', `Target: ${TARGET}`],
      [
        [...row('Fresh clone and install', fresh), ''],
        [...row('First ticket', first.time), ''],
        judged('Second ticket, with an idle checkout to take over', median(after)),
        judged('Second ticket, while every checkout is busy', beside.time),
      ],
    );
  });
}

async function createRepository(origin: string): Promise<void> {
  progress('Making the large repository');
  const draft = `${origin}.draft`;
  for (let index = 0; index < FILES; index++) {
    const parent = join(draft, 'src', String(Math.floor(index / FILES_IN_A_FOLDER)));
    await mkdir(parent, { recursive: true });
    await writeFile(join(parent, `${index}.js`), `export const value = ${index};\n`.repeat(40));
  }
  await writeFile(join(draft, 'package.json'), '{}');
  await writeFile(join(draft, '.gitignore'), 'node_modules\n');
  await start('npm', ['install', '--no-audit', ...PACKAGES], draft);
  await commitAll(draft);
  await git(draft, 'repack', '-adq');
  await rename(draft, origin);
}
