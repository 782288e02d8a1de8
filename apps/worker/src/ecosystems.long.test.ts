import { byRole, edit, plan, run, inOrder, submit, write } from '@capstan/demo';
import { gitIn, isInstalled } from '@capstan/workspace/testing/project';
import { startRegistry } from '@capstan/workspace/testing/registry';
import { expect, test } from 'vitest';
import { commitInstall } from './testing/install.ts';
import { makeRepository, startRig } from './testing/rig.ts';

const BUG = 'price - 2 * discount';
const RIGHT = 'price - discount';
/** It satisfies the checker, so only the repository's own suite can catch it. */
const WRONG = '7 + 0 * (price - discount)';

/** The first coder's change is wrong and the second's is right. Both try the checker's command on the way. */
async function expectWrongThenRight(repository, { source, check: [path, content], command, caughtBy, env }) {
  const rig = await startRig({
    env,
    reply: byRole({
      planner: plan([source]),
      checker: submit({ summary: 'One discount.', tests: { files: [path], command } }, write(path, content)),
      coder: (call) =>
        call.round === 1
          ? submit({ summary: 'A guess.' }, edit(source, BUG, WRONG))
          : inOrder(
              { tools: [edit(source, WRONG, RIGHT), run(`${command} && echo "all $((1 + 1)) well"`)] },
              submit({ summary: 'Take the discount once.' }),
            )(call),
    }),
  });
  const { state, branch } = await rig.run(repository);
  expect(state.escalation).toBeNull();
  expect(state).toMatchObject({
    status: 'pr_open',
    base: { trust: 'trusted', counts: { passed: 1, failed: 0 } },
    checker: { kind: 'usable' },
    attempt: { gates: { report: { failures: [], counts: { passed: 2, failed: 0 } } } },
  });
  const [first, second] = rig.prompts('coder');
  expect(first.text).not.toContain(caughtBy);
  expect(second.text).toContain(caughtBy);
  expect(rig.model.calls.findLast(({ role }) => role === 'coder').results[1]).toContain('all 2 well');
  expect(new Set(gitIn(repository, 'diff', '--name-only', 'trunk', branch).split('\n'))).toEqual(
    new Set([source, path]),
  );
  expect(gitIn(repository, 'show', `${branch}:${source}`)).toContain(RIGHT);
}

test('a pnpm workspace whose tests need Postgres', async ({ skip }) => {
  skip(!isInstalled('pnpm'), 'pnpm is not installed');
  const registry = await startRegistry();
  const totalTest = (title, price, discount, expected) => `const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { TOTAL } = require('@shop/queries');
require('node:test')('${title}', () => {
  const query = 'select ' + TOTAL + ' from (values (${price}, ${discount})) as cart (price, discount)';
  assert.equal(Number(execFileSync('psql', [process.env.DATABASE_URL, '-Atc', query])), ${expected});
});
`;
  const repository = makeRepository({
    '.gitignore': 'node_modules\n',
    'capstan.yml': 'services: [postgres]\n',
    'package.json': JSON.stringify({ name: 'shop', private: true }),
    'pnpm-workspace.yaml': 'packages: [packages/*]\n',
    'packages/queries/package.json': JSON.stringify({ name: '@shop/queries', version: '1.0.0' }),
    'packages/queries/index.js': `exports.TOTAL = '${BUG}';\n`,
    'packages/api/package.json': JSON.stringify({
      name: '@shop/api',
      scripts: { test: 'node --test' },
      dependencies: { '@shop/queries': 'workspace:*' },
    }),
    'packages/api/test/total.test.js': totalTest('full price', 10, 0, 10),
  });
  await commitInstall(repository, 'pnpm', registry);
  await expectWrongThenRight(repository, {
    source: 'packages/queries/index.js',
    check: ['packages/api/test/discount.test.js', totalTest('discount once', 10, 3, 7)],
    command: 'pnpm --filter @shop/api exec node --test test/discount.test.js',
    caughtBy: 'packages/api/test/total.test.js > full price',
    env: { npm_config_registry: registry.url },
  });
});

/** A build backend in the tree, since the loopback registry has no setuptools. */
const BACKEND = `import os, zipfile
def build_editable(folder, *_, **__):
    with zipfile.ZipFile(folder + '/shop-1-py3-none-any.whl', 'w') as wheel:
        wheel.writestr('shop.pth', os.path.abspath('src'))
        wheel.writestr('shop-1.dist-info/METADATA', 'Metadata-Version: 2.1\\nName: shop\\nVersion: 1\\nRequires-Dist: ledger\\n')
        wheel.writestr('shop-1.dist-info/WHEEL', 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n')
        wheel.writestr('shop-1.dist-info/RECORD', '')
    return 'shop-1-py3-none-any.whl'
`;

test('a Python package installed as editable', async ({ skip }) => {
  skip(!isInstalled('pytest'), 'pytest is not installed');
  const registry = await startRegistry();
  registry.python('ledger');
  const totalTest = (name, claim) => `from shop import total\n\ndef ${name}():\n    assert ${claim}\n`;
  const repository = makeRepository({
    'pyproject.toml': `[project]\nname = "shop"\nversion = "1"\ndependencies = ["ledger"]\n
[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["tools"]\n`,
    'tools/backend.py': BACKEND,
    'src/shop/__init__.py': `import ledger\n\ndef total(price, discount):\n    return ${BUG}\n`,
    'tests/test_total.py': totalTest('test_full_price', 'total(10, 0) == 10'),
  });
  await expectWrongThenRight(repository, {
    source: 'src/shop/__init__.py',
    check: ['tests/test_discount.py', totalTest('test_discount_once', 'total(10, 3) == 7')],
    command: 'pytest tests/test_discount.py',
    caughtBy: 'tests/test_total.py::test_full_price',
    env: { PIP_INDEX_URL: `${registry.url}/simple` },
  });
});

test('a Rust crate', async ({ skip }) => {
  skip(!isInstalled('cargo'), 'cargo is not installed');
  const totalTest = (name, args, expected) =>
    `#[test]\nfn ${name}() {\n    assert_eq!(shop::total(${args}), ${expected});\n}\n`;
  const repository = makeRepository({
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': `pub fn total(price: i32, discount: i32) -> i32 {\n    ${BUG}\n}\n`,
    'tests/total.rs': totalTest('full_price', '10, 0', 10),
  });
  await expectWrongThenRight(repository, {
    source: 'src/lib.rs',
    check: ['tests/discount.rs', totalTest('discount_once', '10, 3', 7)],
    command: 'cargo test --test discount',
    caughtBy: 'tests/total.rs > full_price',
  });
});
