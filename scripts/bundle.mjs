// Builds dist/cli.js, dist/supervisor.js and dist/worker.js.
import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { rolldown } from 'rolldown';
import { rawText } from './bundling.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');

const ENTRIES = {
  cli: 'apps/cli/src/main.ts',
  supervisor: 'apps/cli/src/supervisor/main.ts',
  worker: 'apps/worker/src/main.ts',
};

async function bundle(name, input) {
  const build = await rolldown({
    cwd: root,
    input: { [name]: input },
    platform: 'node',
    // ripgrep finds its program beside its own files. pg-native is optional, and never used.
    external: ['@vscode/ripgrep', 'pg-native'],
    plugins: [rawText],
    checks: { pluginTimings: false },
  });
  const { output } = await build.generate({
    chunkFileNames: `chunks/${name}-[name]-[hash].js`,
    postBanner: (chunk) => (chunk.fileName === 'cli.js' ? '#!/usr/bin/env node' : ''),
  });
  await build.close();
  return output;
}

const present = Object.entries(ENTRIES).filter(([, input]) => existsSync(join(root, input)));
const files = (await Promise.all(present.map(([name, input]) => bundle(name, input)))).flat();

// Each file is swapped in whole, and entries last, so that a process that starts meanwhile finds a working build.
mkdirSync(join(dist, 'chunks'), { recursive: true });
for (const file of files.toSorted((a, b) => Number(a.isEntry) - Number(b.isEntry))) {
  const draft = join(dist, `.draft-${process.pid}`);
  writeFileSync(draft, file.code);
  renameSync(draft, join(dist, file.fileName));
}
chmodSync(join(dist, 'cli.js'), 0o755);

for (const name of readdirSync(join(dist, 'chunks'))) {
  if (!files.some((file) => file.fileName === `chunks/${name}`)) rmSync(join(dist, 'chunks', name), { force: true });
}
