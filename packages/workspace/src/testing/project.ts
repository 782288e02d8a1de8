import type { Buffer } from 'node:buffer';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { randomInt } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { DEFAULT_SETTINGS, type Settings } from '@capstan/core';
import { onTestFinished, vi } from 'vitest';
import { removeAll } from '../disk/files.ts';
import { openWorkspace, type Checkout, type RunOptions, type WorkspaceOptions } from '../index.ts';

/** Null deletes the file. */
export type Files = Record<string, string | Buffer | null>;

export function temporaryFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'capstan-test-')));
  onTestFinished(() => removeAll(folder));
  return folder;
}

export function writeAll(root: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    if (content === null) rmSync(join(root, path));
    else writeFileSync(join(root, path), content, { mode: content.toString().startsWith('#!') ? 0o755 : 0o644 });
  }
}

export const gitIn = (folder: string, ...args: string[]): string =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@localhost', ...args], {
    cwd: folder,
    env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' },
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();

export const sh = (checkout: Checkout, command: string, options: Partial<RunOptions> = {}) =>
  checkout.run(command, { timeoutMs: 100_000, ...options });

export const outputOf = async (checkout: Checkout, command: string) => (await sh(checkout, command)).output.trim();

/** A user's repository on the branch `trunk`, and a fetched mirror of it in a new home. */
export async function createProject(
  files: Files,
  options: Partial<WorkspaceOptions> & {
    settings?: Partial<Settings>;
    secrets?: Record<string, string>;
    approved?: string[];
  } = {},
) {
  const folder = temporaryFolder();
  const [origin, home] = [join(folder, 'origin'), join(folder, 'home')];
  gitIn(folder, 'init', '-q', '-b', 'trunk', origin);
  const workspace = openWorkspace({ home, sandbox: 'bubblewrap', ...options });
  const mirror = workspace.mirror({ id: 1, address: origin });

  /** Commits as the user would, and fetches. */
  async function commit(changes: Files, message = 'Change') {
    writeAll(origin, changes);
    gitIn(origin, 'add', '-A');
    gitIn(origin, 'commit', '-q', '--allow-empty', '-m', message);
    await mirror.fetch();
    return gitIn(origin, 'rev-parse', 'HEAD');
  }
  const base = await commit(files, 'First');

  async function checkout(at = base, baseCommit = base, signal = new AbortController().signal) {
    const settings = { ...DEFAULT_SETTINGS, ...options.settings };
    const { secrets = {}, approved } = options;
    const opened = await mirror.checkout({ commit: at, baseCommit, settings, secrets, approved, signal });
    onTestFinished(() => opened.release());
    return opened;
  }

  /** Commits as a coder would, in the mirror alone. */
  async function candidate(changes: Files) {
    const opened = await checkout();
    writeAll(opened.root, changes);
    const sha = await opened.commit({ parents: [base], message: 'Candidate' });
    await opened.release();
    return sha;
  }

  return { folder, origin, home, workspace, mirror, base, commit, checkout, candidate };
}

export const isInstalled = (program: string): boolean =>
  (process.env.PATH ?? '').split(':').some((folder) => existsSync(join(folder, program)));

/** A `sleep` that no other test runs, and the way to tell whether any process still runs it. */
export function markedSleep() {
  const seconds = `1000.${randomInt(1e9)}`;
  const commandLine = (pid: string) => readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '');
  return {
    command: `sleep ${seconds}`,
    isRunning: async () => {
      const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
      return (await Promise.all(pids.map(commandLine))).includes(['sleep', seconds, ''].join('\0'));
    },
  };
}

export const until = (condition: () => boolean | Promise<boolean>) =>
  vi.waitUntil(condition, { timeout: 60_000, interval: 20 });

/** Makes a repository use a copy of Yarn 4, which is on PATH as `yarn-berry`. */
export function yarn4Files(registry: string, settings = ''): Files {
  const program = execFileSync('sh', ['-c', 'command -v yarn-berry'], { encoding: 'utf8' }).trim();
  return {
    '.yarn/releases/yarn.cjs': readFileSync(program),
    '.yarnrc.yml': `yarnPath: .yarn/releases/yarn.cjs\nnpmRegistryServer: ${registry}\nunsafeHttpWhitelist: [127.0.0.1]\n${settings}`,
  };
}
