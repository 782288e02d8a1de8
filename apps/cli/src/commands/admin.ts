import type { Command } from 'commander';
import { print, progress } from '../output.ts';

export function register(program: Command): void {
  program
    .command('admin')
    .description('get back in, from the machine that runs Capstan')
    .command('link')
    .description('print a one-time sign-in link')
    .argument('[email]', 'whom it signs in, if not the first admin')
    .action(async (email: string | undefined, _, command: Command) => {
      const url = await makeLink(email);
      progress('This link works once, within a day. Just after using it, you can set a new password.');
      print(command, { url }, () => url);
    });
}

/** Straight from the database, since it must work when no token or password does. */
async function makeLink(email: string | undefined): Promise<string> {
  const [{ withStore }, { signInLink }, { readInstallation }] = await Promise.all([
    import('../stack/with-store.ts'),
    import('@capstan/api/bootstrap'),
    import('@capstan/store/queries/installation'),
  ]);
  return withStore(async (store, { dashboardUrl }) => {
    const url = dashboardUrl ?? (process.env.CAPSTAN_URL || (await readInstallation(store)).publicUrl);
    if (url && URL.canParse(url)) return signInLink(store, url, email);
    throw new Error(
      "No dashboard is running. Start one with `capstan up`, or set CAPSTAN_URL to the dashboard's address.",
    );
  });
}
