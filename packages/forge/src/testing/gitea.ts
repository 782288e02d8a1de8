import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { freePort } from '@capstan/store/cluster';
import { afterAll, beforeAll, describe, vi } from 'vitest';

const NOBODY = 65_534;
const PASSWORD = 'password-for-tests';
const SCOPES = ['write:repository', 'write:issue', 'read:user'];
const ABSENT = 'Gitea is not on PATH. Install it with `micromamba create -p DIR -c conda-forge gitea` and add DIR/bin';

const program = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'gitea'))
  .find((path) => existsSync(path));

export type Gitea = Awaited<ReturnType<typeof startGitea>>;

/** Tests that share one real Gitea. Without the program they are skipped, except in CI. */
export function describeOnGitea(name: string, tests: (gitea: () => Gitea) => void) {
  const skipped = !program && !process.env.CI;
  if (skipped) process.stderr.write(`Skipping "${name}": ${ABSENT}.\n`);
  describe.skipIf(skipped)(name, () => {
    let gitea: Gitea;
    beforeAll(async () => void (gitea = await startGitea()));
    afterAll(() => gitea?.stop());
    tests(() => gitea);
  });
}

async function startGitea() {
  if (!program) throw new Error(ABSENT);
  const folder = mkdtempSync(join(tmpdir(), 'capstan-gitea-'));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = join(folder, 'app.ini');
  writeFileSync(
    config,
    [
      `[server]\nHTTP_ADDR=127.0.0.1\nHTTP_PORT=${port}\nROOT_URL=${url}/\nDISABLE_SSH=true\nOFFLINE_MODE=true`,
      '[database]\nDB_TYPE=sqlite3\nSQLITE_JOURNAL_MODE=WAL\nSQLITE_TIMEOUT=30000',
      '[security]\nINSTALL_LOCK=true\nPASSWORD_HASH_ALGO=pbkdf2_v1',
      '[cron.update_checker]\nENABLED=false',
      '[webhook]\nALLOWED_HOST_LIST=loopback',
      '[indexer]\nISSUE_INDEXER_TYPE=db',
      // Small pages, so that every list is paged.
      '[api]\nMAX_RESPONSE_ITEMS=3',
    ].join('\n'),
  );
  // Gitea refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) for (const path of [folder, config]) chownSync(path, NOBODY, NOBODY);
  const options = { ...user, cwd: folder, env: { PATH: '/usr/local/bin:/usr/bin:/bin', HOME: folder, USER: 'gitea' } };
  const words = (line: string) => ['--config', config, '--work-path', folder, ...line.split(' ')];
  const run = (line: string) => promisify(execFile)(realpathSync(program), words(line), options);

  await run('migrate');
  await run(`admin user create --admin --username owner --password ${PASSWORD} --email owner@example.com`);
  const server = spawn(realpathSync(program), words('web'), { ...options, stdio: 'ignore' });
  const exited = once(server, 'exit');
  await vi.waitFor(() => fetch(`${url}/api/v1/version`), { timeout: 100_000, interval: 100 });

  /** Calls the API as one of the accounts. */
  const as = (login: string) => async (method: string, path: string, data?: object | FormData) => {
    const form = data instanceof FormData;
    const response = await fetch(`${url}/api/v1/${path}`, {
      method,
      headers: {
        authorization: `Basic ${btoa(`${login}:${PASSWORD}`)}`,
        ...(!form && { 'content-type': 'application/json' }),
      },
      body: form ? data : data && JSON.stringify(data),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  };

  let serial = 0;
  const token = async (login: string, scopes = SCOPES): Promise<string> =>
    (await as(login)('POST', `users/${login}/tokens`, { name: `token ${++serial}`, scopes })).sha1;

  const ACCESS = { bot: 'admin', writer: 'write', reader: 'read' };
  for (const username of Object.keys(ACCESS)) {
    const account = { username, password: PASSWORD, email: `${username}@example.com`, must_change_password: false };
    await as('owner')('POST', 'admin/users', account);
  }

  /** A private repository on the branch `trunk`, to which `bot`, `writer` and `reader` have access. */
  async function repository(files: Record<string, string> = { 'README.md': '# Shop\n' }) {
    const name = `shop-${++serial}`;
    await as('owner')('POST', 'user/repos', { name, private: true, default_branch: 'trunk' });
    const by = (login: string) => (method: string, path: string, data?: object) =>
      as(login)(method, `repos/owner/${name}/${path}`, data);
    for (const [login, permission] of Object.entries(ACCESS))
      await by('owner')('PUT', `collaborators/${login}`, { permission });

    const commit = (place: object, added: Record<string, string>) =>
      by('writer')('POST', 'contents', {
        ...place,
        files: Object.entries(added).map(([path, content]) => ({ operation: 'create', path, content: btoa(content) })),
      });
    await commit({ branch: 'trunk' }, files);
    return { address: `${url}/owner/${name}.git`, by, commit };
  }

  async function stop() {
    server.kill('SIGKILL');
    await exited;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  return { url, token, repository, stop };
}
