// Installs Capstan away from this clone, from its tarball and from its git URL (the last commit), and uses each copy.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { createSmallRepository, startMendingModel } from '../apps/cli/src/stack/testing/small-job.ts';

const clone = process.cwd();
const scratch = mkdtempSync(join(tmpdir(), 'capstan-install-'));
const execute = promisify(execFile);
const PATH = process.env.PATH.split(':')
  .filter((folder) => !folder.includes('node_modules'))
  .join(':');
// The npm that runs this script describes the clone in variables, which an install elsewhere must not see.
const forNpm = Object.entries(process.env).filter(([name]) => /^(HOME|.*_proxy|NODE_EXTRA_CA_CERTS)$/i.test(name));
const npm = (cwd, ...args) =>
  execute('npm', args, { cwd, env: { ...Object.fromEntries(forNpm), PATH }, maxBuffer: 1e8 });

const WAYS = {
  async tarball(folder) {
    await npm(clone, 'pack', '--pack-destination', folder);
    await npm(folder, 'install', '--global', '--prefix', folder, `./${readdirSync(folder)[0]}`);
    return join(folder, 'bin/capstan');
  },
  async git(folder) {
    writeFileSync(join(folder, 'package.json'), '{}');
    await npm(folder, 'install', `git+${pathToFileURL(clone).href}`);
    return join(folder, 'node_modules/.bin/capstan');
  },
};

async function use(capstan, folder) {
  const env = { PATH, HOME: folder, CAPSTAN_HOME: join(folder, 'home') };
  const json = async (args, more) =>
    JSON.parse((await execute(capstan, [...args, '--json'], { cwd: folder, env: { ...env, ...more } })).stdout);

  const up = spawn(capstan, ['up', '--demo', '--port', '0', '--json'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const stopped = once(up, 'close');
  try {
    const [ready] = await Promise.race([once(up.stdout, 'data'), stopped]);
    const { url } = JSON.parse(ready);
    const page = await (await fetch(url)).text();
    const [script] = /\/_next\/static\/[^"]+\.js/.exec(page);
    assert.equal((await fetch(url + script)).status, 200);
    assert.equal((await json(['ticket', 'wait', '1'])).status, 'pr_open');
  } finally {
    up.kill('SIGINT');
    await stopped;
  }

  const git = createSmallRepository(join(folder, 'repository'));
  const model = await startMendingModel();
  try {
    const { branch } = await json(['run', 'Mend the greeting', '--repo', 'repository'], model.variables);
    assert.match(git('show', `${branch}:greet.js`), /Hello/);
    assert.match(JSON.stringify(model.calls.map(({ results }) => results)), /greet\.js:1:/, 'The search tool failed.');
  } finally {
    await model.close();
  }
}

try {
  const asked = process.argv.slice(2);
  for (const way of asked.length > 0 ? asked : Object.keys(WAYS)) {
    const folder = join(scratch, way);
    mkdirSync(folder);
    await use(await WAYS[way](folder), folder);
    console.log(`${way}: installed; \`capstan up --demo\` and \`capstan run\` each reached a pull request.`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
