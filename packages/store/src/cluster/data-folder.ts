import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { foldersHolding, INSTALL_POSTGRES, majorVersionIn } from './programs.ts';

export const DATABASE_USER = 'capstan';

/** In the plain C locale, a search would ignore case only from A to Z. */
const CHARACTER_LOCALE = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';

/** A cluster's files, and the way to run PostgreSQL's programs on them. */
export interface DataFolder {
  path: string;
  password: string;
  /** Runs a shell script as the cluster's owner, with `$BIN` the programs' folder and `$DIR` the one above the data. */
  run(script: string, args: string[]): ChildProcess;
}

/** Opens the cluster under `directory`, which is made on first use. */
export async function openDataFolder(directory: string, durable: boolean): Promise<DataFolder> {
  const path = join(directory, 'data');
  const passwordFile = join(directory, 'password');
  const bin = serverProgramsFor(path);
  const owner = process.getuid?.() === 0 ? unprivilegedUser() : undefined;

  function run(script: string, args: string[]): ChildProcess {
    // The owner may be unable to walk down to the folder, as under /root. An open descriptor leads straight there.
    const descriptor = fs.openSync(directory, 'r');
    const DIR = owner && process.platform === 'linux' ? '/proc/self/fd/3' : directory;
    try {
      return spawn('/bin/sh', ['-c', script, 'sh', ...args], {
        ...owner,
        cwd: '/',
        env: { PATH: '/usr/bin:/bin', LC_ALL: 'C', TZ: 'UTC', BIN: bin, DIR },
        stdio: ['pipe', 'ignore', 'pipe', descriptor],
        // Ctrl-C must not reach the database before the workers have drained.
        detached: true,
      });
    } finally {
      fs.closeSync(descriptor);
    }
  }

  if (!fs.existsSync(path)) {
    // Built under another name, so that an interrupted first start leaves nothing half made.
    const draft = join(directory, 'draft');
    fs.mkdirSync(directory, { recursive: true, mode: 0o700 });
    fs.rmSync(draft, { recursive: true, force: true });
    fs.writeFileSync(passwordFile, randomBytes(24).toString('hex'), { mode: 0o600, flush: true });
    if (owner) for (const each of [directory, passwordFile]) fs.chownSync(each, owner.uid, owner.gid);
    const flags = [
      `--username=${DATABASE_USER}`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--locale=C',
      `--lc-ctype=${CHARACTER_LOCALE}`,
    ];
    const initdb = run('exec "$BIN/initdb" -D "$DIR/draft" --pwfile="$DIR/password" "$@"', [
      ...flags,
      ...(durable ? [] : ['--no-sync']),
    ]);
    const output = tailOf(initdb);
    await once(initdb, 'close');
    if (initdb.exitCode !== 0) throw new Error(`PostgreSQL could not create ${path}.\n${output()}`);
    fs.renameSync(draft, path);
  }
  return { path, password: fs.readFileSync(passwordFile, 'utf8'), run };
}

/** The last of what a program has written to standard error. */
export function tailOf(child: ChildProcess): () => string {
  let tail = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (tail = (tail + text).slice(-2000)));
  return () => tail.trim();
}

/** Data files open only with the major version that wrote them. */
function serverProgramsFor(dataPath: string): string {
  const folders = foldersHolding('initdb');
  const [newest] = folders;
  if (!newest) throw new Error(`PostgreSQL is not installed. Run \`${INSTALL_POSTGRES}\`, or set DATABASE_URL.`);
  if (!fs.existsSync(dataPath)) return newest;

  const wanted = fs.readFileSync(join(dataPath, 'PG_VERSION'), 'utf8').trim();
  const matching = folders.find((folder) => majorVersionIn(folder, 'initdb') === Number(wanted));
  if (matching) return matching;
  throw new Error(
    `${dataPath} was written by PostgreSQL ${wanted}, which is not installed. Install that version; ` +
      'to move to a newer one, run `capstan backup` and then `capstan restore` into a new CAPSTAN_HOME.',
  );
}

/** PostgreSQL refuses to run as root. */
function unprivilegedUser(): { uid: number; gid: number } {
  const accounts = fs.readFileSync('/etc/passwd', 'utf8');
  const [, uid = 65534, gid = 65534] = /^postgres:[^:]*:(\d+):(\d+):/m.exec(accounts) ?? [];
  return { uid: Number(uid), gid: Number(gid) };
}
