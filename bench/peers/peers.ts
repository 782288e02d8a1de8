import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DEFAULT_SETTINGS } from '@capstan/core';
import { z } from 'zod';
import { bareEnvironment, DUMMY_KEY, start } from '../rig/machine.ts';
import { progress } from '../rig/report.ts';
import type { Dialect } from '../workload/parts.ts';

export interface Peer {
  name: string;
  npmPackage: string;
  bin: string;
  flags: string[];
  dialect: Dialect;
  /** Points it at the model, and gives the variables that it needs besides. */
  configure(home: string, modelUrl: string): Promise<Record<string, string>>;
}

const finish = (result: object) => ({ text: JSON.stringify(result) });

export const CLAUDE: Peer = {
  name: 'claude --bare',
  npmPackage: '@anthropic-ai/claude-code',
  bin: 'claude',
  flags: ['--bare', '--allowedTools=Bash,Edit,Read'],
  dialect: {
    read: (path) => ['Read', { file_path: path }],
    search: (pattern) => ['Bash', { command: `grep -rn ${pattern} src` }],
    edit: (path, old, replacement) => ['Edit', { file_path: path, old_string: old, new_string: replacement }],
    run: (command) => ['Bash', { command }],
    finish,
  },
  configure: async (_, modelUrl) => ({
    ANTHROPIC_BASE_URL: modelUrl,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  }),
};

const PI: Peer = {
  name: 'pi',
  npmPackage: '@earendil-works/pi-coding-agent',
  bin: 'pi',
  flags: ['--provider', 'anthropic'],
  dialect: {
    read: (path) => ['read', { path }],
    search: (pattern) => ['bash', { command: `grep -rn ${pattern} src` }],
    edit: (path, oldText, newText) => ['edit', { path, edits: [{ oldText, newText }] }],
    run: (command) => ['bash', { command }],
    finish,
  },
  async configure(home, baseUrl) {
    await mkdir(join(home, '.pi/agent'), { recursive: true });
    await writeFile(join(home, '.pi/agent/models.json'), JSON.stringify({ providers: { anthropic: { baseUrl } } }));
    return { PI_OFFLINE: '1' };
  },
};

export const PEERS = [PI, CLAUDE];

const modulesIn = (folder: string) => join(folder, 'peers/node_modules');

/** Installs the latest of each into the benchmark's folder, and names their versions. */
export async function installPeers(folder: string): Promise<string> {
  if (!PEERS.every(({ bin }) => existsSync(join(modulesIn(folder), '.bin', bin)))) {
    progress('Installing the peers');
    await mkdir(join(folder, 'peers'), { recursive: true });
    await writeFile(join(folder, 'peers/package.json'), '{}');
    await start('npm', ['install', '--no-audit', ...PEERS.map((peer) => peer.npmPackage)], join(folder, 'peers'));
  }
  const versions = PEERS.map(async ({ name, npmPackage }) => {
    const manifest = await readFile(join(modulesIn(folder), npmPackage, 'package.json'), 'utf8');
    return `${name} ${z.object({ version: z.string() }).parse(JSON.parse(manifest)).version}`;
  });
  return (await Promise.all(versions)).join(', ');
}

/** A new home for the peer. Each call of the function that it gives is one process, run to its end. */
export async function openPeer(folder: string, peer: Peer, cwd: string, modelUrl: string) {
  const home = await mkdtemp(join(folder, 'peers/home-'));
  const env = { ...bareEnvironment(home), ANTHROPIC_API_KEY: DUMMY_KEY, ...(await peer.configure(home, modelUrl)) };
  const program = join(modulesIn(folder), '.bin', peer.bin);
  return (prompt: string, ...flags: string[]) =>
    start(program, [...peer.flags, '--model', DEFAULT_SETTINGS.model, ...flags, '-p', prompt], cwd, env);
}
