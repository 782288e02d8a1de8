import { readProxies } from '@capstan/workspace/proxy';
import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { explain } from './explain.ts';
import { printFailure } from './output.ts';

/** Each module adds the command of its name. Only the one that is asked for is loaded, so that a start is quick. */
const COMMANDS = new Map<string, () => Promise<{ register: (program: Command) => void }>>([
  ['run', () => import('./commands/run.ts')],
  ['ticket', () => import('./commands/ticket.ts')],
  ['inbox', () => import('./commands/inbox.ts')],
  ['repo', () => import('./commands/repo.ts')],
  ['events', () => import('./commands/events.ts')],
  ['admin', () => import('./commands/admin.ts')],
  ['spend', () => import('./commands/spend.ts')],
  ['budget', () => import('./commands/budget.ts')],
  ['price', () => import('./commands/price.ts')],
  ['health', () => import('./commands/health.ts')],
  ['eval', () => import('./commands/eval.ts')],
  ['up', () => import('./commands/up.ts')],
  ['web', () => import('./commands/web.ts')],
  ['worker', () => import('./commands/worker.ts')],
  ['doctor', () => import('./commands/doctor.ts')],
  ['backup', () => import('./commands/backup.ts')],
  ['restore', () => import('./commands/restore.ts')],
]);

const program = new Command('capstan')
  .description('Takes a ticket through plan, design, code and review to a pull request.')
  .version(version)
  .option('--json', 'print one JSON value on standard output')
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: () => {} })
  .exitOverride();

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') printFailure(explain(error), false);
  process.exit(error.code === 'EPIPE' ? 0 : 1);
});

try {
  // A bad one would otherwise show only in the log of a worker that does not start.
  readProxies();
  const asked = COMMANDS.get(process.argv.slice(2).find((word) => !word.startsWith('-')) ?? '');
  for (const load of asked ? [asked] : COMMANDS.values()) (await load()).register(program);
  await program.parseAsync();
} catch (error) {
  const showedHelp = error instanceof CommanderError && /^commander\.(help|version)/.test(error.code);
  if (!showedHelp) printFailure(explain(error).replace(/^error: /, ''), process.argv.includes('--json'));
  process.exitCode = showedHelp ? error.exitCode : 1;
}
