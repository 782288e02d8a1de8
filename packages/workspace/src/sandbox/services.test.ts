import { expect, test } from 'vitest';
import { createProject, isInstalled, sh } from '../testing/project.ts';

test('Postgres starts empty for each command, under the names that `env` gives', async () => {
  const env = { DATABASE_URL: 'postgres://shop:secret@localhost/shop_test' };
  const project = await createProject({ a: '' }, { settings: { services: ['postgres'], env } });
  const [one, two] = await Promise.all([project.checkout(), project.checkout()]);
  const command = `psql -qAt $DATABASE_URL -c 'create table t ()' && psql -Atc 'select current_user, current_database()'`;
  const results = await Promise.all([one, one, two].map((checkout) => sh(checkout, command, { services: true })));
  expect(results.map(({ output }) => output)).toEqual(Array(3).fill('shop|shop_test\n'));
});

test.skipIf(!isInstalled('redis-server'))('Redis is found at REDIS_URL', async () => {
  const checkout = await (await createProject({ a: '' }, { settings: { services: ['redis'] } })).checkout();
  expect((await sh(checkout, 'redis-cli -u $REDIS_URL ping', { services: true })).output).toBe('PONG\n');
});

test("a repository's own service is waited for, and one that fails says why", async () => {
  const command = `node -e "require(process.env.MODULE).createServer((_, r) => r.end('up')).listen(8080)"`;
  const services = [{ name: 'api', command, ready: ': < /dev/tcp/127.0.0.1/8080' }];
  const checkout = await (await createProject({ a: '' }, { settings: { services } })).checkout();
  const ask = (MODULE: string) =>
    sh(checkout, `node -e "fetch('http://localhost:8080').then((r) => r.text()).then(console.log)"`, {
      services: true,
      env: { MODULE },
    });
  expect(await ask('http')).toMatchObject({ exitCode: 0, output: 'up\n' });
  expect(await ask('absent')).toMatchObject({
    exitCode: 125,
    output: expect.stringMatching(/api failed to start[^]*Cannot find module/),
  });
});
