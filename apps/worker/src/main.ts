import { followProxyVariables } from '@capstan/workspace/proxy';
import { pino } from 'pino';
import { readConfig } from './config.ts';
import { startWorker } from './worker.ts';

await followProxyVariables();
const log = pino({ name: 'worker' });
const worker = await startWorker(readConfig(process.env), log);

// The first signal lets the steps under way finish. A second hands them back at once.
let draining = false;
for (const name of ['SIGTERM', 'SIGINT']) {
  process.on(name, () => {
    if (draining) return worker.interrupt();
    draining = true;
    void worker.drain().finally(() => process.exit(0));
  });
}
