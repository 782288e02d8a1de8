import { hostname } from 'node:os';
import type { Command } from 'commander';
import { print } from '../output.ts';
import { become, prepareAlone } from '../stack/alone.ts';
import { builtEntry } from '../stack/built.ts';

export function register(program: Command): void {
  program
    .command('worker')
    .description('run a worker alone, over DATABASE_URL')
    .option('--check', 'start none, and fail unless a worker on this host is alive')
    .action(async ({ check }: { check?: boolean }, command: Command) => {
      if (!check) return become(builtEntry('worker'), await prepareAlone('worker'));

      const workers = await workersOnThisHost();
      if (workers.length === 0) throw new Error(`No worker on ${hostname()} has reported lately. Read its log.`);
      print(command, { workers }, () => `Alive: ${workers.join(', ')}`);
    });
}

async function workersOnThisHost(): Promise<string[]> {
  // Loaded late, or a worker would hold the store's code twice: its own bundle has a copy.
  const [{ withStore }, { liveWorkers }] = await Promise.all([
    import('../stack/with-store.ts'),
    import('@capstan/store/checkup'),
  ]);
  return (await withStore(liveWorkers)).filter((id) => id.startsWith(`${hostname()}-`));
}
