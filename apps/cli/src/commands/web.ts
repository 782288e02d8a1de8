import { signInLink } from '@capstan/api/bootstrap';
import { openStore } from '@capstan/store';
import type { Command } from 'commander';
import { progress } from '../output.ts';
import { become, prepareAlone } from '../stack/alone.ts';
import { builtEntry } from '../stack/built.ts';
import { addDemo, commandLineToken } from '../stack/installation.ts';
import { LOOPBACK, portOption, usablePort } from '../stack/port.ts';

/** Next waits for every connection to end, and a page's live connection never does. */
const STOP_WITHIN_MS = 3000;

export function register(program: Command): void {
  program
    .command('web')
    .description('run the dashboard and the API alone, over DATABASE_URL')
    .addOption(portOption())
    .option('--host <address>', 'the address to listen on', LOOPBACK)
    .option('--demo', 'add the scripted demo')
    .action(async (options: { port: number; host: string; demo?: boolean }) => {
      const entry = builtEntry('web');
      const common = await prepareAlone('web');
      const port = await usablePort(options.port, options.host);
      const url = process.env.CAPSTAN_URL?.trim().replace(/\/+$/, '') || `http://${LOOPBACK}:${port}`;

      const store = await openStore(common.DATABASE_URL, { encryptionKey: common.CAPSTAN_KEY });
      try {
        await commandLineToken(store, common.CAPSTAN_HOME);
        // The workers may hold keys that this process cannot see, so the demo is never assumed.
        if (options.demo) await addDemo(store);
        progress(`Sign in, once, at ${await signInLink(store, url)}`);
      } finally {
        await store.close();
      }

      for (const signal of ['SIGINT', 'SIGTERM']) {
        process.on(signal, () => setTimeout(() => process.exit(0), STOP_WITHIN_MS).unref());
      }
      await become(entry, { ...common, CAPSTAN_URL: url, HOSTNAME: options.host, PORT: String(port) });
    });
}
