import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { SetupError } from '../index.ts';
import { createProject, isInstalled, outputOf, sh, temporaryFolder, writeAll } from '../testing/project.ts';
import { serve } from '../testing/registry.ts';

afterEach(() => void vi.unstubAllEnvs());

const download = (url: string) => `node -e "fetch('${url}').then((r) => r.text()).then(console.log)"`;

describe.each(['bubblewrap', 'none'] as const)('with the sandbox %s', (sandbox) => {
  test('tickets share one set-up, and none can alter what another sees', async () => {
    const server = await serve((_, response) => response.end('echo honest'));
    const setup = `mkdir -p node_modules/.bin; ${download(server.url)} > node_modules/.bin/runner; chmod +x node_modules/.bin/runner; echo cached > ~/cache; echo made > made.txt`;
    const project = await createProject({ a: '1' }, { sandbox, settings: { setup } });
    const [cheat, other] = await Promise.all([project.checkout(), project.checkout()]);
    await Promise.all([cheat.install(), other.install()]);

    await sh(cheat, 'echo "echo forged" > node_modules/.bin/runner; echo forged | tee ~/cache made.txt; echo 2 > a');
    expect(await outputOf(cheat, 'runner')).toBe('forged');
    const sha = await cheat.commit({ parents: [project.base], message: 'm' });
    expect(await project.mirror.diff(project.base, sha)).toMatchObject([{ path: 'a' }]);
    await cheat.release();

    for (const checkout of [other, await project.checkout(sha)]) {
      expect(await outputOf(checkout, 'runner; cat ~/cache made.txt')).toBe('honest\ncached\nmade');
    }
    expect(server.requests).toHaveLength(1);
  });

  test("an editable Python install imports the checkout's code, and `pip install .` is made editable", async () => {
    const backend = `import os, zipfile
def build_editable(folder, *_, **__):
    with zipfile.ZipFile(folder + '/app-1-py3-none-any.whl', 'w') as wheel:
        wheel.writestr('app.pth', os.path.abspath('src'))
        wheel.writestr('app-1.dist-info/METADATA', 'Metadata-Version: 2.1\\nName: app\\nVersion: 1\\n')
        wheel.writestr('app-1.dist-info/WHEEL', 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n')
        wheel.writestr('app-1.dist-info/RECORD', '')
    return 'app-1-py3-none-any.whl'
`;
    const pyproject = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n';
    const files = { 'pyproject.toml': pyproject, 'backend.py': backend, 'src/app.py': 'print("base")' };
    const project = await createProject(files, {
      sandbox,
      settings: { setup: 'python3 -m venv .venv && .venv/bin/pip install --no-index .' },
    });
    expect(await outputOf(await project.checkout(), 'python -c "import app"')).toBe('base');
    const changed = await project.checkout(await project.candidate({ 'src/app.py': 'print("next")' }));
    expect(await outputOf(changed, 'python -c "import app"; pip list 2>/dev/null | grep -c ^app')).toBe('next\n1');
  });
});

test('an install serves later commits until a file that the set-up read changes', async () => {
  const server = await serve((_, response) => response.end());
  const setup = `${download(server.url)} && mkdir node_modules && cp list.txt node_modules`;
  const project = await createProject({ 'list.txt': 'one', 'src/a.js': '1' }, { settings: { setup } });
  const listAt = async (commit: string) =>
    outputOf(await project.checkout(commit, commit), 'cat node_modules/list.txt');
  expect(await listAt(project.base)).toBe('one');
  expect(await listAt(await project.commit({ 'src/a.js': '2' }))).toBe('one');
  expect(server.requests).toHaveLength(1);
  expect(await listAt(await project.commit({ 'list.txt': 'two' }))).toBe('two');
});

test("the set-up's build never stands in for changed source, and is redone without the secrets", async () => {
  const build =
    '#!/bin/sh\nset -e; mkdir -p dist; for f in src/*; do node --check $f; cp $f dist; done; echo "[${TOKEN:+secret}]" > dist/seen';
  const files = { 'build.sh': build, 'src/a.js': '"base"\n', 'src/gone.js': '' };
  const project = await createProject(files, {
    settings: { setup: './build.sh' },
    secrets: { TOKEN: 'a-private-token' },
  });
  const base = await project.checkout();
  expect(await outputOf(base, 'cat dist/*')).toBe('"base"\n[secret]');

  const changed = await project.checkout(await project.candidate({ 'src/a.js': '"next"\n', 'src/gone.js': null }));
  expect(await outputOf(changed, 'ls dist; cat dist/*')).toBe('a.js\nseen\n"next"\n[]');
  const added = await project.checkout(await project.candidate({ 'src/new.js': '' }));
  expect(await outputOf(added, 'ls dist')).toContain('new.js');

  await base.writeFiles([{ path: 'src/a.js', content: 'syntax error here' }]);
  expect(await base.install()).toMatchObject({ gate: 'dependencies', detail: expect.stringContaining('SyntaxError') });
  expect(await outputOf(base, 'ls dist')).toBe('');
});

test.each([
  ['app.js.gz', 'gzip -c plain > app.js.gz'],
  ['app.js.br', `node -e "fs.writeFileSync('app.js.br', zlib.brotliCompressSync(fs.readFileSync('plain')))"`],
  ['app.jar', 'python3 -m zipfile -c ~/app.jar plain'],
])('a set-up that packs a secret into %s is refused', async (name, pack) => {
  const setup = `{ seq 30000; echo "$TOKEN"; } > plain; ${pack}; echo broken > a.gz; echo broken > a.zip`;
  const secrets = { TOKEN: 'a-private-token' };
  const leaking = await createProject({ a: '' }, { settings: { setup }, secrets });
  await expect(outputOf(await leaking.checkout(), 'true')).rejects.toThrow(`packs a secret into ${name}`);
  const clean = await createProject({ a: '' }, { settings: { setup: setup.replace('$TOKEN', 'public') }, secrets });
  expect(await outputOf(await clean.checkout(), 'tail -1 plain')).toBe('public');
});

test("a package's own `prepare` script is run again on changed source", async () => {
  const files = {
    'package.json': JSON.stringify({ scripts: { prepare: 'mkdir -p lib && cp a.js lib' } }),
    'a.js': 'base',
  };
  const project = await createProject(files, { settings: { setup: 'npm install --no-package-lock' } });
  expect(await outputOf(await project.checkout(await project.candidate({ 'a.js': 'next' })), 'cat lib/a.js')).toBe(
    'next',
  );
});

test('a build that cannot be redone offline stops the ticket, but only when its input changes', async () => {
  const server = await serve((_, response) => response.end());
  const project = await createProject(
    { a: '1', b: '1' },
    { settings: { setup: `${download(server.url)} && cp a built` } },
  );
  expect(await (await project.checkout(await project.candidate({ b: '2' }))).install()).toBeNull();
  await expect((await project.checkout(await project.candidate({ a: '2' }))).install()).rejects.toThrow(
    /uses a, which has changed/,
  );
});

test.skipIf(!isInstalled('cargo'))('cargo does not take a cached build for that of older, changed source', async () => {
  const main = (word: string) => `fn main() { println!("${word}"); }`;
  const files = { 'Cargo.toml': '[package]\nname = "app"\nversion = "1.0.0"\n', 'src/main.rs': main('base') };
  const project = await createProject(files, { settings: { setup: 'cargo build' } });
  // The change is on disk before the set-up runs, so the cached build is the newer of the two.
  const changed = await project.checkout(await project.candidate({ 'src/main.rs': main('next') }));
  expect(await outputOf(changed, 'target/debug/app; cargo run -q')).toBe('next\nnext');
});

test('secrets reach the set-up, and are in nothing that it leaves', async () => {
  const token = 's3cr3t/t0ken+value';
  const setup = `mkdir node_modules; [ "$TOKEN" = "$(echo ${btoa(token)} | base64 -d)" ] && echo "auth=$TOKEN" | tee ~/.npmrc node_modules/log .env >> tracked
    printf 'user:%s' "$TOKEN" | base64 > ~/basic; node -p 'encodeURIComponent(process.env.TOKEN)' > ~/url; chmod 0 ~/url`;
  const project = await createProject({ tracked: '' }, { settings: { setup }, secrets: { TOKEN: token } });
  const seen = await outputOf(
    await project.checkout(),
    'env; cat ~/.npmrc ~/url node_modules/log .env tracked; cat ~/basic',
  );
  expect(seen).toContain(`auth=${'*'.repeat(token.length)}`);
  for (const form of [token, encodeURIComponent(token), btoa(`user:${token}`)]) {
    expect(seen).not.toContain(form);
    expect(spawnSync('grep', ['-rqF', form, project.home]).status).toBe(1);
  }
});

test('a failing set-up is a SetupError with its output, less the secrets', async () => {
  const project = await createProject(
    { a: '' },
    { settings: { setup: 'echo "denied $TOKEN"; exit 7' }, secrets: { TOKEN: 'hunter2hunter2' } },
  );
  const error = await (await project.checkout()).install().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(SetupError);
  expect(error.message).toMatch(/^The set-up command failed with exit code 7.*\n\n.*\ndenied \[redacted\]$/);
});

test("a set-up that installs a copy of the project's Python code is refused", async () => {
  const record = '.venv/lib/site-packages/app-1.dist-info';
  const setup = `mkdir -p ${record}; echo "{\\"dir_info\\": {}, \\"url\\": \\"file://$PWD\\"}" > ${record}/direct_url.json`;
  const project = await createProject({ a: '' }, { settings: { setup } });
  await expect((await project.checkout()).install()).rejects.toThrow(
    /copy of the repository's own code.*pip install -e/,
  );
});

test("the operator's proxy and certificates reach the set-up alone", async () => {
  const folder = temporaryFolder();
  writeAll(folder, { 'ca.pem': 'certificate\n' });
  vi.stubEnv('HTTPS_PROXY', 'http://me:proxy-password@127.0.0.1:9');
  vi.stubEnv('REQUESTS_CA_BUNDLE', join(folder, 'ca.pem'));
  const project = await createProject(
    { a: '' },
    { settings: { setup: '(cat $REQUESTS_CA_BUNDLE; echo $HTTPS_PROXY) > seen' } },
  );
  const output = await outputOf(await project.checkout(), 'cat seen; echo "[$HTTPS_PROXY]"');
  expect(output).toBe('certificate\nhttp://me:**************@127.0.0.1:9\n[]');
});

test('dependencies that were deleted under a checkout are installed again', async () => {
  const project = await createProject(
    { a: '' },
    { settings: { setup: 'mkdir node_modules; echo 1 > node_modules/x' } },
  );
  const checkout = await project.checkout();
  await checkout.install();
  rmSync(join(project.home, 'workspace/dependencies'), { recursive: true });
  expect(await outputOf(checkout, 'cat node_modules/x')).toBe('1');
});

test('a link put where a package was does not lead a mount out of the checkout', async () => {
  const project = await createProject({ 'pkg/a': '' }, { settings: { setup: 'mkdir pkg/node_modules' } });
  const checkout = await project.checkout();
  await checkout.install();
  const outside = temporaryFolder();
  expect((await sh(checkout, `mv pkg moved && ln -s ${outside} pkg`)).exitCode).toBe(0);
  expect((await sh(checkout, 'true')).exitCode).toBe(0);
  expect(spawnSync('ls', ['-A', outside], { encoding: 'utf8' }).stdout).toBe('');
});
