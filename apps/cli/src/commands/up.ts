import type { Command } from 'commander';
import { sandboxCheck } from '../doctor/machine.ts';
import { print, progress } from '../output.ts';
import { partEnvironment } from '../stack/environment.ts';
import { givenDatabaseUrl, logFile, openHome } from '../stack/home.ts';
import { portOption } from '../stack/port.ts';
import { openSession, type Session } from '../stack/session.ts';

/** npm passes on a Ctrl-C that the terminal has already sent, and that echo is not a second request. */
const ECHO_MS = 500;
const SLOW_STOP_MS = 1500;

export function register(program: Command): void {
  program
    .command('up')
    .description('run the database, the dashboard and a worker until Ctrl-C')
    .addOption(portOption())
    .option('--demo', 'add the scripted demo, even if there is an API key')
    .action(async ({ port, demo = false }: { port: number; demo?: boolean }, command: Command) => {
      const home = openHome();
      const request = { pid: process.pid, port, demo, databaseUrl: givenDatabaseUrl(), environment: partEnvironment() };
      const [session, sandbox] = await Promise.all([openSession(home, { kind: 'up', ...request }), sandboxNotice()]);
      const stopped = untilStopped(session);

      const { url, signInUrl, demo: seeded } = session.reply;
      print(command, { url, signInUrl, demo: seeded }, () =>
        [
          `Capstan is running at ${url}`,
          `Sign in, once, at ${signInUrl}`,
          ...(seeded ? [demoNotice(demo)] : []),
          `Its data is in ${home}, and its log is ${logFile(home)}. Ctrl-C stops it.`,
        ].join('\n'),
      );
      if (sandbox) progress(sandbox);
      await stopped;
    });
}

function demoNotice(asked: boolean): string {
  const what = 'The demo uses a scripted model, and costs nothing.';
  return asked ? what : `There is no API key. ${what} For real work, set ANTHROPIC_API_KEY or add a key in Settings.`;
}

async function sandboxNotice(): Promise<string | null> {
  const check = await sandboxCheck();
  return check.status === 'ok' ? null : `${check.detail} ${check.remedy}`;
}

async function untilStopped(session: Session<'up'>): Promise<void> {
  let askedAt: number | null = null;
  function stop(): void {
    if (askedAt !== null) {
      // The supervisor takes a lost connection as a request to hurry.
      if (performance.now() - askedAt > ECHO_MS) process.exit(130);
      return;
    }
    askedAt = performance.now();
    setTimeout(progress, SLOW_STOP_MS, 'Letting the steps in flight finish. Ctrl-C again stops them now.').unref();
    void session.leave();
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);

  const reason = await session.ended;
  if (askedAt === null) throw new Error(reason ?? 'The supervisor was killed, and the stack with it. Start it again.');
}
