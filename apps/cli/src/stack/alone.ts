import { pathToFileURL } from 'node:url';
import { migrate } from '@capstan/store/migrate';
import { partEnvironment, type Environment } from './environment.ts';
import { encryptionKey, givenDatabaseUrl, openHome } from './home.ts';

/** What `web` or `worker` needs to run with no supervisor, once the database is migrated. */
export async function prepareAlone(command: 'web' | 'worker') {
  const url = givenDatabaseUrl();
  if (!url) throw new Error(`\`capstan ${command}\` needs DATABASE_URL. \`capstan up\` runs a database of its own.`);
  const home = openHome();
  const key = encryptionKey(home);
  await migrate(url);
  return { DATABASE_URL: url, CAPSTAN_KEY: key, CAPSTAN_HOME: home };
}

/** Runs a part in this process, so that it gets a service manager's signals, with what it would have under `up`. */
export async function become(entry: string, own: Environment): Promise<void> {
  const { CAPSTAN_URL } = process.env;
  const environment = { ...partEnvironment(), ...(CAPSTAN_URL && { CAPSTAN_URL }), ...own };
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, environment);
  await import(pathToFileURL(entry).href);
}
