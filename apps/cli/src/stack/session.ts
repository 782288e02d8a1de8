import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import type { Socket } from 'node:net';
import { progress } from '../output.ts';
import { builtEntry } from './built.ts';
import { supervisorEnvironment } from './environment.ts';
import { logFile } from './home.ts';
import { callHolder } from './lock.ts';
import { onMessage, send, type Opening, type Reply } from './protocol.ts';

/** A command's stay with the supervisor, which keeps running what the command asked for until it leaves. */
export interface Session<Kind extends Opening['kind']> {
  reply: Extract<Reply, { kind: Kind }>;
  /** Settles when the supervisor hangs up, with its reason if it gave one. */
  ended: Promise<string | null>;
  leave(): Promise<void>;
}

const ATTEMPTS = 10;

/** Joins the home's supervisor, and starts one if none runs. */
export async function openSession<Asked extends Opening>(
  home: string,
  request: Asked,
): Promise<Session<Asked['kind']>> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const socket = (await callHolder(home)) ?? (await startSupervisor(home));
    const session = socket && (await ask(socket, request));
    if (session) return session;
  }
  throw new Error(`Capstan stops as soon as it starts. Its log is in ${logFile(home)}.`);
}

/** Null when the holder hangs up without an answer, as one does that was already stopping. */
export function ask<Asked extends Opening>(socket: Socket, request: Asked): Promise<Session<Asked['kind']> | null> {
  const answers = (reply: Reply): reply is Session<Asked['kind']>['reply'] => reply.kind === request.kind;
  let failure: string | null = null;
  const ended = new Promise<string | null>((resolve) => socket.on('close', () => resolve(failure)));

  async function leave() {
    send(socket, { kind: 'leave' });
    await ended;
  }

  return new Promise((resolve, reject) => {
    onMessage(socket, (reply: Reply) => {
      if (reply.kind === 'notice') progress(reply.text);
      else if (reply.kind === 'failed') failure = reply.message;
      else if (answers(reply)) resolve({ reply, ended, leave });
    });
    socket.on('close', () => (failure === null ? resolve(null) : reject(new Error(failure))));
    send(socket, request);
  });
}

async function startSupervisor(home: string): Promise<Socket | null> {
  const log = openSync(logFile(home), 'a', 0o600);
  const supervisor = spawn(process.execPath, [builtEntry('supervisor')], {
    cwd: '/',
    env: supervisorEnvironment(home),
    stdio: ['ignore', log, 'pipe'],
    // Other commands may come to rely on it, so it must not share this one's Ctrl-C.
    detached: true,
  });
  supervisor.unref();
  closeSync(log);

  // It writes one line: empty once the home is held, by itself or by a rival, or else why that failed.
  let said = '';
  for await (const text of supervisor.stderr?.setEncoding('utf8') ?? []) {
    said += text;
    if (said === '\n') return callHolder(home);
  }
  throw new Error(said.trim() || 'Capstan was stopped while it was starting.');
}
