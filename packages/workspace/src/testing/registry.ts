import { Buffer } from 'node:buffer';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { gitIn, temporaryFolder, writeAll, type Files } from './project.ts';

export async function serve(listener: (...args: Parameters<RequestListener>) => unknown) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url ?? '');
    listener(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

/** A repository of these files, at a loopback address that git can clone. */
export async function serveRepository(files: Files) {
  const folder = temporaryFolder();
  writeAll(folder, files);
  for (const command of ['init -q', 'add -A', 'commit -q -m First']) gitIn(folder, ...command.split(' '));
  const { url, requests } = await serve(async (request, response) => {
    const asksForRefs = request.method === 'GET';
    const args = ['upload-pack', '--stateless-rpc', ...(asksForRefs ? ['--advertise-refs'] : []), folder];
    response.setHeader('content-type', `application/x-git-upload-pack-${asksForRefs ? 'advertisement' : 'result'}`);
    if (asksForRefs) response.write('001e# service=git-upload-pack\n0000');
    response.end(execFileSync('git', args, { input: await buffer(request) }));
  });
  return { url: `${url}/own.git`, requests };
}

const hash = (algorithm: string, bytes: Buffer, encoding: 'hex' | 'base64' = 'hex') =>
  createHash(algorithm).update(bytes).digest(encoding);

const ZIP = `import sys, zipfile
with zipfile.ZipFile(sys.argv[1], 'w') as archive:
    for name in sys.argv[2:]: archive.write(name)`;

export function archive(kind: 'tar' | 'zip', files: Files): Buffer {
  const cwd = temporaryFolder();
  writeAll(cwd, files);
  const [program, ...args] = kind === 'tar' ? ['tar', 'czf'] : ['python3', '-c', ZIP];
  execFileSync(program, [...args, 'archive', ...Object.keys(files)], { cwd });
  return readFileSync(join(cwd, 'archive'));
}

/** The package `own`, which prints "fetched". It holds its build backend, since no registry is at hand. */
export const PYTHON_SOURCE = {
  'pyproject.toml': `[project]\nname = "own"\nversion = "1"
[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n`,
  'backend.py': `import zipfile
def build_wheel(folder, *_, **__):
    with zipfile.ZipFile(folder + '/own-1-py3-none-any.whl', 'w') as wheel:
        wheel.writestr('own.py', 'print("fetched")')
        wheel.writestr('own-1.dist-info/METADATA', 'Metadata-Version: 2.1\\nName: own\\nVersion: 1\\n')
        wheel.writestr('own-1.dist-info/WHEEL', 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n')
        wheel.writestr('own-1.dist-info/RECORD', '')
    return 'own-1-py3-none-any.whl'
`,
};

/** A loopback registry for npm, Python, Cargo and Go. Each package exports its own name. */
export async function startRegistry(token?: string) {
  const pages = new Map<string, string | Buffer>();
  const { url, requests } = await serve((request, response) => {
    const path = request.url?.replace(/\/$/, '') ?? '';
    if (token && request.headers.authorization !== `Bearer ${token}`) return void response.writeHead(401).end('{}');
    const page = pages.get(path);
    const type = path.startsWith('/simple') ? 'text/html' : 'application/json';
    response
      .writeHead(page ? 200 : 404, { 'content-type': type, 'content-length': Buffer.byteLength(page ?? '{}') })
      .end(page ?? '{}');
  });

  return {
    url,
    requests,
    /** Its install script leaves a file named `built`. */
    npm(name: string, dependencies: Record<string, string> = {}) {
      const scripts = { postinstall: 'touch built' };
      const manifest = { name, version: '1.0.0', bin: { [name]: 'cli.js' }, scripts, dependencies };
      const tarball = archive('tar', {
        'package/package.json': JSON.stringify(manifest),
        'package/index.js': `module.exports = '${name}';`,
        'package/cli.js': `#!/usr/bin/env node\nconsole.log('${name}');`,
      });
      const path = `/${name}/-/${name}-1.0.0.tgz`;
      const dist = {
        tarball: url + path,
        shasum: hash('sha1', tarball),
        integrity: `sha512-${hash('sha512', tarball, 'base64')}`,
      };
      pages.set(path, tarball);
      pages.set(
        `/${name}`,
        JSON.stringify({
          name,
          'dist-tags': { latest: '1.0.0' },
          time: { '1.0.0': new Date(0) },
          versions: { '1.0.0': { ...manifest, dist } },
        }),
      );
    },
    /** With `startUp`, the wheel has Python run that line whenever it starts. */
    python(name: string, { startUp, requires }: { startUp?: string; requires?: string } = {}) {
      const needs = requires ? `Requires-Dist: ${requires}\n` : '';
      const file = `${name}-1.0-py3-none-any.whl`;
      const wheel = archive('zip', {
        ...(startUp && { [`${name}.pth`]: startUp }),
        [`${name}.py`]: `NAME = '${name}'\n`,
        [`${name}-1.0.dist-info/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: 1.0\n${needs}`,
        [`${name}-1.0.dist-info/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
        [`${name}-1.0.dist-info/RECORD`]: '',
      });
      pages.set(`/files/${file}`, wheel);
      pages.set(
        `/simple/${name}`,
        `<!DOCTYPE html><a href="/files/${file}#sha256=${hash('sha256', wheel)}">${file}</a>`,
      );
    },
    pythonSource(name: string, setup: string) {
      const file = `${name}-1.0.tar.gz`;
      const pyproject = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n';
      const source = archive('tar', { [`${name}-1.0/pyproject.toml`]: pyproject, [`${name}-1.0/backend.py`]: setup });
      pages.set(`/files/${file}`, source);
      pages.set(
        `/simple/${name}`,
        `<!DOCTYPE html><a href="/files/${file}#sha256=${hash('sha256', source)}">${file}</a>`,
      );
    },
    crate(name: string) {
      const crate = archive('tar', {
        [`${name}-1.0.0/Cargo.toml`]: `[package]\nname = "${name}"\nversion = "1.0.0"\n`,
        [`${name}-1.0.0/src/lib.rs`]: `pub const NAME: &str = "${name}";`,
      });
      const entry = { name, vers: '1.0.0', deps: [], features: {}, cksum: hash('sha256', crate) };
      pages.set('/cargo/config.json', JSON.stringify({ dl: `${url}/crates` }));
      pages.set(`/cargo/${name.slice(0, 2)}/${name.slice(2, 4)}/${name}`, JSON.stringify(entry));
      pages.set(`/crates/${name}/1.0.0/download`, crate);
    },
    goModule(name: string) {
      const [path, module] = [`/example.test/${name}/@v`, `module example.test/${name}\n\ngo 1.18\n`];
      const inside = `example.test/${name}@v1.0.0`;
      pages.set(`${path}/v1.0.0.info`, '{"Version":"v1.0.0"}');
      pages.set(`${path}/v1.0.0.mod`, module);
      pages.set(
        `${path}/v1.0.0.zip`,
        archive('zip', { [`${inside}/go.mod`]: module, [`${inside}/a.go`]: `package ${name}\nconst Name = "${name}"` }),
      );
    },
  };
}
