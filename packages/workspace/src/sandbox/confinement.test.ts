import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createProject, temporaryFolder, writeAll } from '../testing/project.ts';
import { serve } from '../testing/registry.ts';
import { startWorker } from '../testing/worker.ts';

const NOBODY = 65534;
const USERS = [
  { who: 'the current user', uid: undefined },
  ...(process.getuid?.() === 0 ? [{ who: 'an ordinary user', uid: NOBODY }] : []),
];

const HOME_SECRETS =
  '.ssh/id_ed25519 .npmrc .netrc .cargo/credentials.toml .m2/settings.xml .local/share/keyrings/login .nvm/versions/node/v1/etc/npmrc maven/conf/settings.xml project/.env';
const TOOLCHAINS = {
  '.pyenv/shims/py': '#!/bin/sh\ncat "$PYENV_ROOT/versions/3/name"',
  '.pyenv/versions/3/name': 'pyenv ',
  '.cargo/bin/rs': '#!/bin/sh\ncat "$RUSTUP_HOME/toolchains/stable/name"',
  '.rustup/toolchains/stable/name': 'rustup ',
  '.nvm/versions/node/v1/bin/js': '#!/bin/sh\ncat "${0%/*}/../lib/name"',
  '.nvm/versions/node/v1/lib/name': 'nvm ',
  'sdk/go/bin/golang': '#!/bin/sh\ncat "${0%/*}/../src/name"',
  'sdk/go/src/name': 'go ',
  'sdk/go/pkg/tool/compile': '',
  'maven/bin/maven': '#!/bin/sh\ncat "${0%/*}/../boot/name"',
  'maven/boot/name': 'maven ',
  '.local/bin/uv': '#!/bin/sh\nprintf "uv "',
  '.local/bin/deploy': '#!/bin/sh\nTOKEN=planted',
  'project/bin/script': '',
};

test.each(USERS)('as $who, a command has the toolchains and nothing else of the machine', async ({ uid }) => {
  const { folder, origin } = await createProject({ 'a.txt': 'one\n' });
  const [user, home] = [join(folder, 'user'), join(folder, 'user/.capstan')];
  const secrets = [...HOME_SECRETS.split(' '), '.capstan/key', '.capstan/workspace/other/file'];
  writeAll(user, { ...TOOLCHAINS, ...Object.fromEntries(secrets.map((path) => [path, 'planted'])) });
  copyFileSync('/bin/echo', join(user, '.local/bin/say'));
  symlinkSync('say', join(user, '.local/bin/own'));
  const server = await serve((_, response) => response.end());
  const socket = createServer().listen(join(folder, 'database.socket'));
  await once(socket, 'listening');
  onTestFinished(() => void socket.close());
  if (uid) execFileSync('chown', ['-R', `${uid}:${uid}`, folder]);

  const expected = {
    'pwd; id -un': '/sandbox/checkout\ncapstan',
    'py; rs; js; golang; maven; uv; own linked; say compiled': 'pyenv rustup nvm go maven uv linked\ncompiled',
    [`grep -rl planted ${folder}; ls ${origin} ${folder}/database.socket /etc/shadow 2>/dev/null`]: '',
    'cat /proc/*/environ /proc/*/cmdline 2>/dev/null | grep -ac "plant[e]d"': '0',
    [`(: < /dev/tcp/127.0.0.1/${new URL(server.url).port}) 2>/dev/null || echo unreachable`]: 'unreachable',
    [`mount -o remount,rw /usr 2>/dev/null; for d in / /usr /etc /dev .git ${user}/.cargo/bin; do [ -w $d ] && echo $d; done`]:
      '',
    'git commit -qam x 2>/dev/null || git config a.b c 2>/dev/null || mv .git moved 2>/dev/null || echo refused':
      'refused',
    // Each is given the mode that it already has.
    'for f in /dev/null /dev/zero /proc/meminfo; do chmod --reference=$f $f 2>/dev/null && echo $f; done; echo > /dev/null':
      '',
    'echo two > a.txt; git diff --stat | tail -1; git log --format=%s':
      '1 file changed, 1 insertion(+), 1 deletion(-)\nFirst',
    'echo changed > node_modules/file; cat node_modules/file ~/cache/file': 'changed\ncached',
    'psql -Atc "select current_database()" $DATABASE_URL': 'test',
    'mkdir -p locked/in ~/locked; chmod 0 locked/in ~/locked': '',
    'bare: for i in $(seq 30); do sleep 100 & done; wait': '[stopped: started more than 20 processes]',
  };
  const setup =
    'mkdir node_modules ~/cache; echo installed > node_modules/file; echo cached > ~/cache/file; chmod 500 ~/cache';
  const tools = '.pyenv/shims .cargo/bin .nvm/versions/node/v1/bin sdk/go/bin maven/bin .local/bin project/bin .'.split(
    ' ',
  );
  const PATH = [
    ...tools.map((path) => join(user, path)),
    `${user}/.local/share/../bin/`,
    '/usr/local/bin:/usr/bin:/bin',
  ].join(':');
  const worker = await startWorker(
    { home, address: origin, commands: Object.keys(expected), settings: { setup, services: ['postgres'] } },
    { uid, env: { HOME: user, PATH, SOME_API_KEY: 'planted' } },
  );

  expect(await worker.outputs()).toEqual(Object.values(expected));
  expect(server.requests).toEqual([]);
  const left = ['checkouts', 'dependencies', 'temporary'].flatMap((part) =>
    readdirSync(join(home, 'workspace', part), { recursive: true }),
  );
  expect(left.filter((path) => path.includes('/'))).toEqual([]);
});

test('without bubblewrap, real work is refused with a remedy and the demo still runs', async () => {
  const { origin, home } = await createProject({ a: '' });
  const PATH = join(temporaryFolder(), 'bin');
  mkdirSync(PATH);
  for (const name of ['git', 'sh', 'bash', 'cat', 'rm', 'du']) {
    symlinkSync(execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim(), join(PATH, name));
  }
  const errand = { home, address: origin, commands: ['echo ran'] };
  await expect((await startWorker(errand, { env: { PATH } })).outputs()).rejects.toThrow(
    /SetupError.*Bubblewrap is not installed.*apt-get install/,
  );
  expect(await (await startWorker({ ...errand, demo: true }, { env: { PATH } })).outputs()).toEqual(['ran']);
});
