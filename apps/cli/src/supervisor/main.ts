// Started by the first command that finds no stack running for its home. See `startSupervisor` for the other side.
import { explain } from '../explain.ts';
import { openHome } from '../stack/home.ts';
import { holdHome } from '../stack/lock.ts';
import { appendToLog, warningLine } from './log.ts';
import { Supervisor } from './supervisor.ts';

/** The command that started this process may have been stopped before it could call. */
const FIRST_CALL_WITHIN_MS = 10_000;

// That command stops reading after the first line.
process.stderr.on('error', () => {});
process.stdout.on('error', () => {});

try {
  const home = openHome();
  let supervisor: Supervisor | undefined;
  const supervise = () => (supervisor ??= new Supervisor(home));

  if (await holdHome(home, (socket) => supervise().accept(socket))) {
    process.stderr.write('\n');
    const running = supervise();
    setTimeout(() => void running.closeIfEmpty(), FIRST_CALL_WITHIN_MS);
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void running.close('Capstan was stopped.'));
    // The API runs in this process too, and a fault in one request must not take the database down.
    process.on('uncaughtException', (error) => appendToLog(home, warningLine(error.stack ?? explain(error))));
  } else {
    process.stderr.write('\n');
  }
} catch (error) {
  process.stderr.write(`${explain(error)}\n`);
  process.exitCode = 1;
}
