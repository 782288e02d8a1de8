// What a command and the supervisor say over the home's socket, one JSON value a line.
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { Environment } from './environment.ts';

export type Request =
  | { kind: 'up'; pid: number; port: number; demo: boolean; databaseUrl: string | null; environment: Environment }
  | { kind: 'client'; needsWorker: boolean; environment: Environment }
  | { kind: 'database' }
  /** The supervisor hangs up once it has stopped whatever only this command needed. */
  | { kind: 'leave' };

export type Opening = Exclude<Request, { kind: 'leave' }>;

export type Reply =
  | { kind: 'up'; url: string; signInUrl: string; demo: boolean }
  | { kind: 'client'; url: string; token: string }
  | { kind: 'database'; url: string; key: string; dashboardUrl: string | null; upHasKey: boolean }
  | { kind: 'notice'; text: string }
  | { kind: 'failed'; message: string };

export function send(socket: Socket, message: Request | Reply): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

export function onMessage<Message extends Request | Reply>(socket: Socket, listener: (message: Message) => void): void {
  // A peer that vanishes is handled where the socket closes.
  socket.on('error', () => {});
  createInterface({ input: socket })
    .on('error', () => {})
    .on('line', (line) => listener(JSON.parse(line)));
}
