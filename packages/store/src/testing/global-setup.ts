import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCluster } from '../cluster.ts';

/** One cluster serves a whole run. It starts when a test first asks for it, so pure unit tests never wait. */
export default async function setUp({ provide }) {
  const directory = mkdtempSync(join(tmpdir(), 'capstan-test-cluster-'));
  let cluster;
  let migrated;

  async function start() {
    const { migrate } = await import('../migrate.ts');
    cluster = await startCluster(join(directory, 'postgres'), { throwaway: true });
    // CREATE DATABASE copies template1.
    await migrate(cluster.url.replace(/postgres$/, 'template1'));
    return cluster.url;
  }

  const socketPath = join(directory, 'ask');
  const server = createServer((_request, response) => {
    (migrated ??= start()).then(
      (url) => response.end(url),
      (error) => response.writeHead(500).end(error.message),
    );
  });
  await once(server.listen(socketPath), 'listening');
  provide('clusterSocket', socketPath);

  return async () => {
    server.close();
    await Promise.allSettled([migrated]);
    await cluster?.stop();
    rmSync(directory, { recursive: true, force: true });
  };
}
