import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { createClient } from '@capstan/api/client';
import { startScriptedModel, type Script } from '@capstan/demo';
import { blockOf } from '@capstan/demo/script/story';
import { shopScript, UNCONFIGURED_SHOP } from '../apps/worker/src/testing/shop.ts';

export const DUMMY_KEY = 'sk-dummy-key-for-browser-tests';

/** The built product in a home of its own, with no key and so with the demo. `model` stands in for a real provider. */
export async function startStack() {
  const folder = mkdtempSync(join(tmpdir(), 'capstan-e2e-'));
  const home = join(folder, 'home');
  const env = { PATH: process.env.PATH, HOME: folder, CAPSTAN_HOME: home };

  /** By the ticket's title. Any other ticket goes well. */
  const scripts = new Map<string, Script>();
  const model = await startScriptedModel({
    reply: (call) => (scripts.get(/^# (.*)/.exec(blockOf(call, 'ticket'))?.[1] ?? '') ?? shopScript())(call),
  });

  const cli = join(import.meta.dirname, '../dist/cli.js');
  const up = spawn(process.execPath, [cli, 'up', '--demo', '--port', '0', '--json'], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(up, 'exit');
  const [ready] = await Promise.race([
    once(createInterface(up.stdout), 'line'),
    exited.then(() => Promise.reject(new Error('`capstan up` failed. Has `npm run build` been run?'))),
  ]);
  const { url, signInUrl }: { url: string; signInUrl: string } = JSON.parse(ready);

  return {
    url,
    /** The admin's, and good for one use. */
    signInUrl,
    /** Acts as the admin. */
    api: createClient({ url, token: readFileSync(join(home, 'token'), 'utf8').trim() }),
    model,
    scripts,
    /** Makes a git repository and gives its path. */
    makeRepository(name: string, files: Record<string, string> = UNCONFIGURED_SHOP) {
      const cwd = join(folder, name);
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(cwd, path)), { recursive: true });
        writeFileSync(join(cwd, path), content);
      }
      const git = (...args: string[]) =>
        execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd, env });
      git('init', '--quiet', '--initial-branch=main');
      git('add', '.');
      git('commit', '--quiet', '--message=Start');
      return cwd;
    },
    async stop() {
      await model.close();
      up.kill('SIGINT');
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export type Stack = Awaited<ReturnType<typeof startStack>>;
