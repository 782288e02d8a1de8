import { existsSync, readdirSync, statSync } from 'node:fs';
import { Readable } from 'node:stream';
import type { Client } from '@capstan/api/client';
import { getTicket, type Ticket } from '@capstan/api/contract/tickets';
import { getCodeDiff, streamEvents } from '@capstan/api/contract/timeline';
import { execa } from 'execa';
import { snapshotsOf, type Snapshot } from './snapshots.ts';

/** Writes a ticket's history as a new git repository. Returns the number of commits. */
export async function exportTicket(api: Client, id: string, folder: string): Promise<number> {
  if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0)) {
    throw new Error(`${folder} already holds something. Give a new or empty folder.`);
  }
  const ticket = await api(getTicket, { params: { id } });
  const events = await api(streamEvents, { query: { ticketId: id } });
  const lines = (await events.text()).split('\n').filter(Boolean);
  const snapshots = snapshotsOf(ticket, lines, await patchesOf(api, ticket));

  await git(['init', '--quiet', '--initial-branch=main', '--', folder]);
  await git(['-C', folder, 'fast-import', '--quiet'], snapshots.flatMap(commit));
  await git(['-C', folder, 'reset', '--quiet', '--hard']);
  return snapshots.length;
}

async function patchesOf(api: Client, { id, rounds }: Ticket): Promise<Map<number, string>> {
  const patches = new Map<number, string>();
  for (const { number: round } of rounds.filter(({ commit }) => commit !== null)) {
    patches.set(round, (await api(getCodeDiff, { params: { id }, query: { round } })).patch);
  }
  return patches;
}

/** In the language of git fast-import, where every text is preceded by its length and so needs no escaping. */
function commit({ message, at, files }: Snapshot): string[] {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  return [
    `commit refs/heads/main\ncommitter Capstan <capstan@localhost> ${Math.floor(Date.parse(at) / 1000)} +0000\n`,
    data(`${message}\n`),
    ...Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`),
  ];
}

async function git(words: string[], input: string[] = []): Promise<void> {
  // Nothing of the user's configuration, such as hooks or line-end conversion, touches the export.
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  await execa('git', words, { env, extendEnv: false, input: Readable.from(input, { objectMode: false }) });
}
