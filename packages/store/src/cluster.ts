import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { DATABASE_USER, openDataFolder, tailOf, type DataFolder } from './cluster/data-folder.ts';
import { clearLeftovers } from './cluster/leftovers.ts';
import { lifeline } from './cluster/lifeline.ts';

export interface Cluster {
  url: string;
  port: number;
  pid: number;
  /** Settles when the server ends, for whatever reason, with the last of its log. */
  exited: Promise<string>;
  stop(): Promise<void>;
}

interface ClusterOptions {
  /** A restart passes the earlier port, so that the URL stays the same. */
  port?: number;
  /** For data that nobody will miss: nothing is flushed to disk. */
  throwaway?: boolean;
}

const SERVE = `${lifeline('INT')}exec "$BIN/postgres" -D "$DIR/data" "$@"`;

/** Another program took the port first, or a killed server's backends have not gone yet. */
const PASSING_FAILURE = /already in use|shared memory block/;
const START_ATTEMPTS = 20;

/** Starts a private PostgreSQL server on loopback, behind a password. The caller sees that only one runs at a time. */
export async function startCluster(directory: string, options: ClusterOptions = {}): Promise<Cluster> {
  const data = await openDataFolder(directory, !options.throwaway);
  const name = `capstan-${createHash('sha256').update(realpathSync(data.path)).digest('hex').slice(0, 12)}`;
  const settings = {
    cluster_name: name,
    listen_addresses: '127.0.0.1',
    unix_socket_directories: '',
    max_connections: 400,
    shared_buffers: '256MB',
    // Compiling a query costs more than running any of ours.
    jit: 'off',
    log_checkpoints: 'off',
    // Statements may hold tickets' text.
    log_min_error_statement: 'panic',
    ...(options.throwaway && { fsync: 'off', synchronous_commit: 'off', full_page_writes: 'off' }),
  };

  for (let attempt = 1; ; attempt++) {
    await clearLeftovers(data.path, name);
    const started = await serve(data, options.port ?? (await freePort()), settings);
    if (typeof started !== 'string') return started;
    if (attempt === START_ATTEMPTS || !PASSING_FAILURE.test(started)) {
      throw new Error(`PostgreSQL did not start in ${data.path}.\n${started}`);
    }
    await sleep(250);
  }
}

/** The running server, or the log of its failure to start. */
function serve(data: DataFolder, port: number, settings: object): Promise<Cluster | string> {
  const flags = Object.entries({ ...settings, port }).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
  const server = data.run(SERVE, flags);
  const log = tailOf(server);
  const exited = once(server, 'close').then(log);
  const ready = new Promise<Cluster>((resolve) => {
    server.stderr?.on('data', () => {
      if (server.pid === undefined || !log().includes('ready to accept connections')) return;
      resolve({
        url: `postgresql://${DATABASE_USER}:${data.password}@127.0.0.1:${port}/postgres`,
        port,
        pid: server.pid,
        exited,
        async stop() {
          server.kill('SIGINT');
          await exited;
        },
      });
    });
  });
  return Promise.race([ready, exited]);
}

/** A loopback port that nothing listens on just now. */
export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const address = probe.address();
  await once(probe.close(), 'close');
  if (address === null || typeof address === 'string') throw new Error('A TCP listener has no port.');
  return address.port;
}
