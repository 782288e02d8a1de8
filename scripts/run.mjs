// Runs a TypeScript file of this repository, which Node 20 cannot do alone: node scripts/run.mjs FILE [ARGUMENTS]
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'rolldown';
import { rawText } from './bundling.mjs';

const [input] = process.argv.splice(2, 1);
const cache = fileURLToPath(new URL('../node_modules/.cache', import.meta.url));
mkdirSync(cache, { recursive: true });
const dir = mkdtempSync(join(cache, 'script-'));
process.on('exit', () => rmSync(dir, { recursive: true, force: true }));

await build({
  input: { script: resolve(input) },
  platform: 'node',
  external: /^(?!@capstan\/)[@a-z]/,
  plugins: [rawText],
  output: { dir, entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs' },
});
await import(pathToFileURL(join(dir, 'script.mjs')).href);
