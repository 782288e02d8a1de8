import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DEFAULT_SETTINGS } from '@capstan/core';
import { removeAll } from '../src/disk/files.ts';
import { openWorkspace, type Checkout } from '../src/index.ts';

/** Times a checkout, with its dependencies in place, against `git clone` and `npm ci` from a warm cache. */
const FILES = Number(process.argv.find((argument) => /^\d+$/.test(argument)) ?? 50_000);
const PACKAGES = ['eslint@9', 'jest@29', 'typescript@5', 'webpack@5'];

const folder = mkdtempSync(join(tmpdir(), 'capstan-bench-'));
const origin = join(folder, 'origin');
const shell = (script: string, cwd: string) => execFileSync('sh', ['-c', script], { cwd, stdio: 'ignore' });

async function time<T>(label: string, work: () => T | Promise<T>): Promise<T> {
  const started = performance.now();
  const result = await work();
  console.log(`${String(Math.round(performance.now() - started)).padStart(7)} ms  ${label}`);
  return result;
}

try {
  for (let index = 0; index < FILES; index++) {
    const parent = join(origin, 'src', String(Math.floor(index / 50)));
    mkdirSync(parent, { recursive: true });
    writeFileSync(join(parent, `${index}.js`), `export const value = ${index};\n`.repeat(40));
  }
  writeFileSync(join(origin, 'package.json'), '{}');
  shell(`npm install --no-audit ${PACKAGES.join(' ')} && rm -r node_modules`, origin);
  shell(
    'git init -q && git add . && git -c user.name=Bench -c user.email=bench@localhost -c gc.auto=0 commit -qm First && git repack -adq',
    origin,
  );

  await time('fresh clone and install', () =>
    shell(`git clone -q file://${origin} clone && cd clone && npm ci --prefer-offline --no-audit`, folder),
  );

  const mirror = openWorkspace({ home: join(folder, 'home'), sandbox: 'bubblewrap' }).mirror({
    id: 1,
    address: origin,
  });
  const commit = await mirror.requireTip((await mirror.fetch()).defaultBranch);
  const settings = { ...DEFAULT_SETTINGS, setup: 'npm ci' };
  const open = () =>
    mirror.checkout({ commit, baseCommit: commit, settings, secrets: {}, signal: new AbortController().signal });
  const use = async (checkout: Checkout) => {
    const { exitCode, output } = await checkout.run('test -x node_modules/.bin/tsc', { timeoutMs: 60_000 });
    if (exitCode !== 0) throw new Error(`The dependencies are not in place: ${output}`);
    return checkout;
  };

  const first = await time('first ticket, with its set-up', async () => use(await open()));
  await time('second ticket while the first is busy', async () => use(await open()));
  await time('release', () => first.release());
  for (let round = 0; round < 3; round++) {
    await (await time('second ticket in a released checkout', async () => use(await open()))).release();
  }
  const files = await time('the same, files only', open);
  await use(files);
  await time('one more command', () => use(files));
} finally {
  await removeAll(folder);
}
