import { expect, test } from 'vitest';
import { rebuildFor, withEditableInstalls } from './setup-steps.ts';

test.each([
  ['pip install .', 'pip install -e .'],
  [
    `.venv/bin/python -m pip install pytest '.[test]' && ls .`,
    `.venv/bin/python -m pip install pytest -e '.[test]' && ls .`,
  ],
  ['pip install -e . -f .', 'pip install -e . -f .'],
])('%s is run as %s', (given, run) => {
  expect(withEditableInstalls(given)).toBe(run);
});

test.each([
  `python3 -m venv .venv && . .venv/bin/activate && pip install -e . 'a; python_version < "4"'`,
  'cargo fetch && rm Cargo.lock',
  '(cd api && uv sync --frozen)',
  'npm ci --ignore-scripts; go mod download',
])('%s builds nothing from source', (setup) => {
  expect(rebuildFor(setup, ['README.md'])).toBeNull();
});

test('a rebuild keeps the building steps and the way to them, and leaves out the downloads', () => {
  const command = rebuildFor('cd api && export A=1 && cargo fetch && make 2>&1', ['a.c'])?.command;
  expect(command?.replaceAll(/ +/g, ' ')).toBe('cd api && export A=1 && true && make 2>&1');
});

test('a Python extension is compiled again only when its own source changes', () => {
  expect(rebuildFor('pip install -e .', ['fast.c'])).toMatchObject({
    native: true,
    command: expect.stringContaining('pip install -e .'),
  });
});
