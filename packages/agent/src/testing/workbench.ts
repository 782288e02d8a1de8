import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import type { Workbench } from '../tools/tool.ts';

/** A folder that stands for a checkout, with a folder beside it that tools must never reach. */
export function testWorkbench(files: Record<string, string | Buffer> = {}) {
  const outside = mkdtempSync(join(tmpdir(), 'capstan-agent-'));
  onTestFinished(() => rmSync(outside, { recursive: true, force: true }));
  const root = join(outside, 'checkout');
  mkdirSync(root);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  const shell = (command: string) =>
    execa('sh', ['-c', command], {
      cwd: root,
      all: true,
      reject: false,
      extendEnv: false,
      env: { PATH: process.env.PATH },
    });
  const workbench: Workbench = {
    root: async () => root,
    async run(command) {
      const { exitCode = null, all } = await shell(command);
      return { exitCode, timedOut: false, output: all };
    },
    fingerprint: async () => (await shell('find . -type f -exec cksum {} + | sort')).stdout,
  };
  return { workbench, root, outside };
}

export const SECRET = 'hunter2-hunter2';
export const redact = (text: string) => text.replaceAll(SECRET, '[masked]');
