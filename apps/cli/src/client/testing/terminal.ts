import { once } from 'node:events';
import { join } from 'node:path';
import { createTestApi } from '@capstan/api/testing/api';
import { serve } from '@hono/node-server';
import { onTestFinished } from 'vitest';
import { newOperator } from '../../stack/testing/operator.ts';
import { createSmallRepository } from '../../stack/testing/small-job.ts';

/** The built command line, pointed at a served API that has no worker. Its folder holds a repository, `shop`. */
export async function openTerminal() {
  const [operator, world] = await Promise.all([newOperator(), createTestApi()]);
  const server = serve({ fetch: world.app.fetch, port: 0, hostname: '127.0.0.1', overrideGlobalObjects: false });
  await once(server, 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const git = createSmallRepository(join(operator.folder, 'shop'));
  const variables = { CAPSTAN_URL: `http://127.0.0.1:${server.address().port}`, CAPSTAN_TOKEN: world.tokens.admin };
  return {
    ...world,
    server,
    git,
    folder: operator.folder,
    start: (...args: string[]) => operator.start(args, variables),
    run: (...args: string[]) => operator.run(args, variables),
    runAs: (role: string, ...args: string[]) => operator.run(args, { ...variables, CAPSTAN_TOKEN: world.tokens[role] }),
    json: (...args: string[]) => operator.json(args, variables),
  };
}
