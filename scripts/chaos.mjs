import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { runChaos } from '../apps/worker/src/testing/chaos/run.ts';

const number = (value) => ({ type: 'string', default: String(value) });
const { values } = parseArgs({ options: { seed: number(1), tickets: number(500), workers: number(3) } });

const result = await runChaos({
  entry: resolve('dist/worker.js'),
  seed: Number(values.seed),
  tickets: Number(values.tickets),
  workers: Number(values.workers),
  everySeconds: 10,
  progress: console.error,
});
console.log(JSON.stringify(result, null, 2));
process.exit(result.breaches.length > 0 ? 1 : 0);
