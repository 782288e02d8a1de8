import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

/** Runs the check of `npm start` where PATH has only `programs`, and an apt-get that records what it is asked. */
function startWith(programs: string[], user: 'root' | 'ordinary') {
  const bin = mkdtempSync(join(tmpdir(), 'capstan-path-'));
  onTestFinished(() => rmSync(bin, { recursive: true }));
  for (const program of programs) writeFileSync(join(bin, program), '');
  writeFileSync(join(bin, 'apt-get'), '#!/bin/sh\necho "$@" >> "$0.log"\n', { mode: 0o755 });

  const check = [process.execPath, 'scripts/run.mjs', 'scripts/system-packages.ts', 'start'];
  const asUser = [`--map-user=${user === 'root' ? 0 : 1000}`, 'env', '-i', `PATH=${bin}`];
  const { status, stderr } = spawnSync('unshare', [...asUser, ...check], { encoding: 'utf8' });
  const log = join(bin, 'apt-get.log');
  return { status, stderr, asked: existsSync(log) ? readFileSync(log, 'utf8') : '' };
}

test('nothing is said or installed when nothing is missing', () => {
  expect(startWith(['git', 'bwrap', 'initdb'], 'root')).toEqual({ status: 0, stderr: '', asked: '' });
});

test('root installs what is missing, and says so', () => {
  const { status, stderr, asked } = startWith(['git', 'initdb'], 'root');
  expect(status).toBe(0);
  expect(stderr).toContain('Capstan needs bubblewrap. Installing');
  expect(asked).toMatch(/^update.*\ninstall .* bubblewrap\n$/);
});

test('with no terminal, anyone else is shown the command; only the sandbox can be done without', () => {
  const command = expect.stringMatching(/sudo apt-get install .* bubblewrap\n/);
  expect(startWith(['git', 'initdb'], 'ordinary')).toEqual({ status: 0, stderr: command, asked: '' });
  expect(startWith(['initdb'], 'ordinary')).toEqual({ status: 1, stderr: command, asked: '' });
});
