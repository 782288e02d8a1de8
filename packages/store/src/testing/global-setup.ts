import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startCluster } from '../cluster.ts';

/** One cluster and one build serve a whole run. Each is made when a test first asks, so unit tests never wait. */
export default async function setUp({ provide }) {
  const directory = mkdtempSync(join(tmpdir(), 'capstan-test-run-'));
  let cluster;

  const makers = {
    async cluster() {
      const { migrate } = await import('../migrate.ts');
      cluster = await startCluster(join(directory, 'postgres'), { throwaway: true });
      await migrate(cluster.url.replace(/postgres$/, 'template1'));
      return cluster.url;
    },
    async bundle() {
      return (await promisify(execFile)(process.execPath, ['scripts/bundle.mjs'])).stdout;
    },
  };
  const made: Record<string, Promise<string>> = {};

  const socketPath = join(directory, 'ask');
  const server = createServer((request, response) => {
    const name = request.url!.slice(1);
    (made[name] ??= makers[name]()).then(
      (answer) => response.end(answer),
      (error) => response.writeHead(500).end(error.message),
    );
  });
  await once(server.listen(socketPath), 'listening');
  provide('runSocket', socketPath);

  return async () => {
    server.close();
    await Promise.allSettled(Object.values(made));
    await cluster?.stop();
    rmSync(directory, { recursive: true, force: true });
  };
}
