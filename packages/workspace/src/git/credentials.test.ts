import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { openWorkspace, type Credentials } from '../index.ts';
import { createProject, gitIn, temporaryFolder, writeAll } from '../testing/project.ts';
import { serve } from '../testing/registry.ts';
import { UnreachableError } from './remote-faults.ts';

const TOKEN = "t0ken-$(with) 'odd' characters";
const SSHD = '/usr/sbin/sshd';

afterEach(() => void vi.unstubAllEnvs());

async function hosted() {
  const project = await createProject({ a: '1' });
  const [home, operator] = [temporaryFolder(), temporaryFolder()];
  vi.stubEnv('HOME', operator);
  const workspace = openWorkspace({ home, sandbox: 'bubblewrap' });
  const open = (address: string, credentials?: Credentials) => workspace.mirror({ id: 1, address, credentials });

  async function expectAccess(address: string, credentials?: Credentials) {
    const mirror = open(address, credentials);
    expect(await mirror.fetch()).toEqual({ defaultBranch: 'trunk' });
    const branch = `capstan/${gitIn(project.origin, 'branch').length}`;
    expect(await mirror.push(project.base, branch)).toBe('pushed');
    expect(gitIn(project.origin, 'rev-parse', branch)).toBe(project.base);
  }
  const isOnDisk = (secret: string) => spawnSync('grep', ['-rqF', '-e', secret, home]).status === 0;
  return { ...project, operator, open, expectAccess, isOnDisk };
}

/** Git's own HTTP back end, behind a login. */
function serveGit(root: string) {
  async function respond(request, response) {
    if (request.headers.authorization !== `Basic ${btoa(`x-access-token:${TOKEN}`)}`) {
      return void response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    }
    const [PATH_INFO, QUERY_STRING] = (request.url ?? '').split('?');
    const cgi = {
      PATH_INFO,
      QUERY_STRING,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      REMOTE_USER: 'user',
    };
    const env = { ...cgi, PATH: process.env.PATH, GIT_PROJECT_ROOT: root, GIT_HTTP_EXPORT_ALL: '1' };
    const { stdout } = spawnSync('git', ['http-backend'], { env, input: await buffer(request) });
    const end = stdout.indexOf('\r\n\r\n');
    response
      .writeHead(200, { 'content-type': /Content-Type: (.*)/.exec(stdout.toString('latin1', 0, end))?.[1] })
      .end(stdout.subarray(end + 4));
  }
  return serve((request, response) => void respond(request, response));
}

test("over HTTP, a stored token, one in the address or the operator's own will do, and none is written down", async () => {
  const { folder, operator, open, expectAccess, isOnDisk } = await hosted();
  const address = `${(await serveGit(folder)).url}/origin/.git`;
  const withLogin = (password: string) => address.replace('//', `//x-access-token:${encodeURIComponent(password)}@`);
  writeAll(operator, { '.gitconfig': '[credential]\nhelper = store\n' });

  for (const mirror of [open(address), open(address, { token: 'wrong-token' }), open(withLogin('wrong-token'))]) {
    const { message } = await mirror.fetch().catch((error) => error);
    expect(message).toContain(`${address} refused the credentials`);
    expect(message).not.toContain('wrong-token');
  }
  await expectAccess(address, { token: `${TOKEN}\n` });
  await expectAccess(withLogin(TOKEN));
  expect([isOnDisk('t0ken'), existsSync(join(operator, '.git-credentials'))]).toEqual([false, false]);

  writeAll(operator, { '.git-credentials': `${new URL(withLogin(TOKEN)).href.replace('/origin/.git', '')}\n` });
  await expectAccess(address);
});

test('a token does not follow a redirect to another host', async () => {
  const { open } = await hosted();
  const logins: unknown[] = [];
  const other = await serve((request, response) => {
    logins.push(request.headers.authorization);
    response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
  });
  const first = await serve((request, response) =>
    response.writeHead(302, { location: other.url + request.url }).end(),
  );
  await expect(open(`${first.url}/x.git`, { token: TOKEN }).fetch()).rejects.toThrow('refused the credentials');
  expect(new Set(logins)).toEqual(new Set([undefined]));
});

test.each([
  [503, true],
  [429, true],
  [403, false],
  [404, false],
])('an answer of %i may pass: %s', async (status, passing) => {
  const { url } = await serve((_, response) => response.writeHead(status).end());
  const workspace = openWorkspace({ home: temporaryFolder(), sandbox: 'bubblewrap' });
  const error = await workspace
    .mirror({ id: 1, address: `${url}/x.git` })
    .fetch()
    .catch((thrown) => thrown);
  expect([error.name, error instanceof UnreachableError]).toEqual(['SetupError', passing]);
});

// As root, sshd needs a folder that only its own service creates.
const canServeSsh = existsSync(SSHD) && (process.getuid?.() !== 0 || existsSync('/run/sshd'));

test.skipIf(!canServeSsh)("over SSH, a stored key or the operator's own will do", async () => {
  const { origin, open, expectAccess, isOnDisk } = await hosted();
  const keys = temporaryFolder();
  const [, key, stranger] = ['host', 'user', 'stranger'].map((name) => {
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', join(keys, name)]);
    return readFileSync(join(keys, name), 'utf8');
  });
  const options = [
    `AuthorizedKeysFile=${keys}/user.pub`,
    'StrictModes=no',
    'PasswordAuthentication=no',
    'KbdInteractiveAuthentication=no',
    'UsePAM=yes',
    `SetEnv=HOME=${keys}`,
  ];
  const server = createServer({ pauseOnConnect: true }, (socket) => {
    const args = ['-i', '-f', '/dev/null', '-h', join(keys, 'host'), ...options.flatMap((option) => ['-o', option])];
    spawn(SSHD, args, { stdio: [socket, socket, 'ignore'], env: {} }).on('exit', () => socket.destroy());
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const address = `ssh://${userInfo().username}@127.0.0.1:${(server.address() as AddressInfo).port}${origin}`;

  await expect(open(address, { sshKey: stranger }).fetch()).rejects.toThrow('refused the credentials');
  // As pasted into a form on Windows.
  await expectAccess(address, { sshKey: key.trim().replaceAll('\n', '\r\n') });
  expect(isOnDisk('PRIVATE KEY')).toBe(false);

  vi.stubEnv(
    'GIT_SSH_COMMAND',
    `ssh -F /dev/null -i ${keys}/user -o IdentitiesOnly=yes -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null`,
  );
  await expectAccess(address);
});
