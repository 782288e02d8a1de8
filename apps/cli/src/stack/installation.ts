// What the supervisor and `capstan web` both do to a database before people come.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bootstrapAdmin } from '@capstan/api/bootstrap';
import { providerKeys, WrongKeyError, type Store } from '@capstan/store';
import { seedDemo } from '@capstan/store/demo';
import type { Environment } from './environment.ts';

/** The command line's token. It is kept in the home, and replaced if someone has revoked it. */
export async function commandLineToken(store: Store, home: string): Promise<string> {
  const path = join(home, 'token');
  const kept = existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined;
  const { token } = await bootstrapAdmin(store, { token: kept });
  if (token !== kept) {
    writeFileSync(`${path}.new`, `${token}\n`, { mode: 0o600 });
    renameSync(`${path}.new`, path);
  }
  return token;
}

export async function addDemo(store: Store): Promise<void> {
  const { DEMO_TICKETS } = await import('@capstan/demo');
  await seedDemo(store, DEMO_TICKETS);
}

export async function hasApiKey(store: Store, environment: Environment): Promise<boolean> {
  try {
    return Object.values(await providerKeys(store, environment)).some(({ apiKey }) => apiKey);
  } catch (error) {
    // A key that cannot be read is still a key, and the dashboard must open for someone to enter it again.
    if (error instanceof WrongKeyError) return true;
    throw error;
  }
}
