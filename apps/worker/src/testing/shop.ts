import { byRole, plan, submit, write } from '@capstan/demo';

const testFile = (...tests) =>
  [
    "import assert from 'node:assert/strict';",
    "import { test } from 'node:test';",
    "import { total } from '../src/cart.js';",
    ...tests,
    '',
  ].join('\n');

export const totalTest = (name, args, expected) =>
  testFile(`test('${name}', () => assert.equal(total(${args}), ${expected}));`);
export const cart = (formula) => `export const total = (price, discount = 0) => ${formula};\n`;

/** A small project with one bug: the discount is taken twice. */
export const UNCONFIGURED_SHOP = {
  'package.json': JSON.stringify({ name: 'shop', type: 'module', scripts: { test: 'node --test' } }),
  'README.md': '# Shop\n',
  'src/cart.js': cart('price - discount - discount'),
  'test/cart.test.js': testFile(
    "test('no discount', () => assert.equal(total(10), 10));",
    "test('free item', () => assert.equal(total(0), 0));",
  ),
};

/** Starting npm would double the cost of every test run. */
export const SHOP = { ...UNCONFIGURED_SHOP, 'capstan.yml': 'test: node --test\n' };

export const RIGHT = cart('price - discount');
export const CHECKER_FILE = 'test/discount.acceptance.test.js';

export const codes = (source, ...more) =>
  submit({ summary: 'Take the discount once.' }, write('src/cart.js', source), ...more);

export const checks = (content = totalTest('discount once', '10, 3', 7)) =>
  submit(
    { summary: 'One discount.', tests: { files: [CHECKER_FILE], command: `node --test ${CHECKER_FILE}` } },
    write(CHECKER_FILE, content),
  );

/** Every role does its job on the shop, unless given another part. */
export const shopScript = (parts = {}) =>
  byRole({
    planner: plan(['src/cart.js'], { interface: 'total(price, discount) in src/cart.js' }),
    coder: codes(RIGHT),
    checker: checks(),
    ...parts,
  });
