import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pythonJournal from './recorders/capstan_journal.py?raw';
import pytest from './recorders/capstan_pytest.py?raw';
import environment from './recorders/environment.sh?raw';
import jest from './recorders/jest.cjs?raw';
import journal from './recorders/journal.cjs?raw';
import launch from './recorders/launch.sh?raw';
import nodeTest from './recorders/node-test.cjs?raw';
import node from './recorders/node.cjs?raw';
import run from './recorders/run.sh?raw';
import unittest from './recorders/sitecustomize.py?raw';
import vitest from './recorders/vitest.mjs?raw';

const FILES = {
  'run.sh': run,
  'environment.sh': environment,
  'bin/cargo': launch,
  'bin/go': launch,
  'bin/node': launch,
  'bin/python': launch,
  'bin/python3': launch,
  'bin/pytest': launch,
  'journal.cjs': journal,
  'node.cjs': node,
  'node-test.cjs': nodeTest,
  'jest.cjs': jest,
  'vitest.mjs': vitest,
  'python/capstan_journal.py': pythonJournal,
  'python/sitecustomize.py': unittest,
  'python/capstan_pytest.py': pytest,
  // pytest loads the plugins of every package on its path.
  'python/capstan_pytest-1.dist-info/METADATA': 'Metadata-Version: 2.1\nName: capstan-pytest\nVersion: 1\n',
  'python/capstan_pytest-1.dist-info/entry_points.txt': '[pytest11]\ncapstan = capstan_pytest\n',
};

/** Fills an empty folder with the scripts that make the usual runners write down each test, in `results`. */
export async function installRecorders(folder: string): Promise<void> {
  const folders = new Set(['results', ...Object.keys(FILES).map(dirname)]);
  await Promise.all([...folders].map((name) => mkdir(join(folder, name), { recursive: true })));
  await Promise.all(Object.entries(FILES).map(([name, text]) => writeFile(join(folder, name), text, { mode: 0o755 })));
}
