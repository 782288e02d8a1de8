// One process at a time holds a home. It listens on a socket in `run/`, and the highest numbered link there points at
// that socket. The kernel closes a dead process's socket, so no crash or power cut can leave a lock that looks held.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { openSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { createConnection, createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';

/** A connection to whoever holds the home, or null if nobody does. */
export async function callHolder(home: string): Promise<Socket | null> {
  return call(home, Math.max(0, ...generations(home)));
}

/** Takes the home until the server is closed, or gives null if another process holds it. */
export async function holdHome(home: string, onCall: (socket: Socket) => void): Promise<Server | null> {
  const last = Math.max(0, ...generations(home));
  const holder = await call(home, last);
  holder?.destroy();
  if (holder) return null;

  const name = `${randomBytes(6).toString('hex')}.sock`;
  const server = createServer(onCall).listen(socketPath(home, name));
  await once(server, 'listening');
  // The second check catches a process so slow that its number had been used and cleared away again.
  if (!link(home, name, last + 1) || Math.max(...generations(home)) > last + 1) {
    server.close();
    return null;
  }
  for (const old of generations(home).filter((generation) => generation <= last)) {
    const path = join(home, 'run', String(old));
    for (const each of [join(home, 'run', readlinkSync(path)), path]) rmSync(each, { force: true });
  }
  return server;
}

function generations(home: string): number[] {
  return readdirSync(join(home, 'run')).map(Number).filter(Number.isInteger);
}

function link(home: string, target: string, generation: number): boolean {
  try {
    symlinkSync(target, join(home, 'run', String(generation)));
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  }
}

async function call(home: string, generation: number): Promise<Socket | null> {
  const socket = createConnection(socketPath(home, String(generation)));
  try {
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ECONNREFUSED', 'ECONNRESET')) return null;
    throw error;
  }
}

const descriptors = new Map<string, number>();

/** A socket's path may have about 100 bytes, and a home's may be longer. */
function socketPath(home: string, name: string): string {
  const folder = join(home, 'run');
  if (process.platform !== 'linux') return join(folder, name);
  const descriptor = descriptors.get(folder) ?? openSync(folder, 'r');
  descriptors.set(folder, descriptor);
  return `/proc/self/fd/${descriptor}/${name}`;
}

function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}
