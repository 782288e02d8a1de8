import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

const SHORTEST_KEY = 32;

/** The folder that holds this installation's data, made on first use. */
export function openHome(): string {
  // A shell leaves `~` alone inside quotes, and service files never expand it.
  const home = resolve((process.env.CAPSTAN_HOME || '~/.capstan').replace(/^~(?=\/|$)/, homedir));
  try {
    mkdirSync(join(home, 'run'), { recursive: true, mode: 0o700 });
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`Cannot keep data in ${home} (${reason}). Set CAPSTAN_HOME to a folder that you can write.`, {
      cause,
    });
  }
  return home;
}

export const keyFile = (home: string) => join(home, 'key');
export const logFile = (home: string) => join(home, 'capstan.log');
export const clusterFolder = (home: string) => join(home, 'postgres');

/** The key that encrypts stored secrets and signs sessions: `CAPSTAN_KEY`, or else the home's own. */
export function encryptionKey(home: string): string {
  const given = process.env.CAPSTAN_KEY?.trim();
  if (!given && !existsSync(keyFile(home))) createKey(home);
  const key = given || readFileSync(keyFile(home), 'utf8').trim();
  if (key.length >= SHORTEST_KEY) return key;
  throw new Error(
    `${given ? 'CAPSTAN_KEY' : keyFile(home)} is shorter than ${SHORTEST_KEY} characters. ` +
      'Give the key that this installation has used so far; for a new one, run `openssl rand -hex 32`.',
  );
}

/** Linked into place whole, so that processes that start together agree on one key. */
function createKey(home: string): void {
  const draft = join(home, `key.${randomUUID()}`);
  try {
    writeFileSync(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
    linkSync(draft, keyFile(home));
  } catch (error) {
    if (!existsSync(keyFile(home))) throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The database that replaces the private one, if there is any. */
export function givenDatabaseUrl(): string | null {
  const url = process.env.DATABASE_URL?.trim();
  if (!url || (/^postgres(ql)?:\/\//.test(url) && URL.canParse(url))) return url || null;
  throw new Error(
    'DATABASE_URL is not a PostgreSQL address such as postgresql://user:password@host:5432/capstan. ' +
      'Percent-encode any punctuation in the password, or unset it to use a private database.',
  );
}
