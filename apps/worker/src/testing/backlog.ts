import { edit, run, write } from '@capstan/demo';

const testOf = (title, module, actual, expected) =>
  [
    "const assert = require('node:assert/strict');",
    "const { test } = require('node:test');",
    `const subject = require('../src/${module}');`,
    `test('${title}', () => assert.deepEqual(subject.${actual}, ${expected}));`,
    '',
  ].join('\n');

const REPORTS = Array.from({ length: 28 }, (_, index) => `src/reports/region-${index}.js`);
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const BIN = 'bin/total.js';

export const MANIFEST = { name: 'till', version: '1.0.0', scripts: { test: 'node --test' } };
export const BILLING_RULE = 'Amounts in this folder are whole cents.';
export const LOGO = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x00, 0xff]);

/** A till, on which `npm install` has still to be run. */
export const TILL = {
  '.gitignore': 'node_modules\n',
  'package.json': json({ ...MANIFEST, dependencies: { ledger: '^1.0.0' } }),
  'README.md': '# Till\n',
  'AGENTS.md': 'Use CommonJS.\n',
  'docs/usage.md': '# Usage\n',
  [BIN]: "console.log(require('../src/cart').total([1, 2]));\n",
  'src/cart.js': 'exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n',
  'src/shipping.js': 'exports.shipping = (total) => (total > 50 ? 0 : 5);\n',
  'src/money.js': "exports.fmt = (amount) => '$' + amount.toFixed(2);\n",
  'src/slug.js': "exports.slug = (name) => name.toLowerCase().replace(' ', '-');\n",
  'src/legacy.js': 'exports.unused = true;\n',
  'src/limits.json': json({ items: 10 }),
  'src/billing/AGENTS.md': `${BILLING_RULE}\n`,
  'src/billing/tax.js': 'exports.tax = (cents) => cents * 0.2;\n',
  ...Object.fromEntries(
    REPORTS.map((path) => [path, `exports.line = (n) => '${path} ' + require('../money').fmt(n);\n`]),
  ),
  'test/cart.test.js': testOf('adds prices', 'cart', 'total([1, 2])', 3),
  'test/shipping.test.js': testOf('small orders pay 5', 'shipping', 'shipping(10)', 5),
  'test/money.test.js': testOf('fmt shows cents', 'money', 'fmt(2)', "'$2.00'"),
  'test/slug.test.js': testOf('joins words', 'slug', "slug('Red Hat')", "'red-hat'"),
};

/** Each ticket has the paths that its plan marks, the coder's calls, and any test that a checker would write. */
export const BACKLOG = {
  expectedValue: {
    title: 'Charge 6 for shipping',
    paths: ['src/shipping.js', 'test/shipping.test.js'],
    work: [edit('src/shipping.js', ': 5', ': 6'), run("sed -i 's/5/6/g' test/shipping.test.js")],
    check: testOf('the new charge', 'shipping', 'shipping(20)', 6),
  },
  wideRename: {
    title: 'Rename fmt to formatMoney',
    kind: 'refactor',
    paths: ['src/money.js', 'test/money.test.js', ...REPORTS],
    work: [run("grep -rlw fmt src test | xargs sed -i 's/fmt/formatMoney/g'")],
  },
  docs: {
    title: 'Say how to run the till',
    kind: 'docs',
    paths: ['README.md', 'docs/usage.md'],
    work: [write('README.md', '# Till\n\nSee docs/usage.md.\n'), write('docs/usage.md', `# Usage\n\nRun ${BIN}.\n`)],
  },
  comment: {
    title: 'Comment on the free shipping threshold',
    kind: 'docs',
    paths: ['src/shipping.js'],
    work: [edit('src/shipping.js', 'exports', '// Large orders ship free.\nexports')],
  },
  deletion: {
    title: 'Delete the legacy module',
    kind: 'refactor',
    paths: ['src/legacy.js'],
    work: [run('rm src/legacy.js')],
  },
  refactor: {
    title: 'Name the adding function',
    kind: 'refactor',
    paths: ['src/cart.js'],
    work: [write('src/cart.js', 'const add = (a, b) => a + b;\nexports.total = (prices) => prices.reduce(add, 0);\n')],
  },
  versionBump: {
    title: 'Release 1.1.0',
    kind: 'refactor',
    paths: ['package.json'],
    work: [edit('package.json', '"version": "1.0.0"', '"version": "1.1.0"')],
  },
  newDependency: {
    title: 'Name the printer on receipts',
    paths: ['package.json', 'src/receipt.js'],
    work: [
      write('package.json', json({ ...MANIFEST, dependencies: { ledger: '^1.0.0', printer: '^1.0.0' } })),
      write('src/receipt.js', "exports.footer = () => 'By ' + require('printer');\n"),
    ],
    check: testOf('names the printer', 'receipt', 'footer()', "'By printer'"),
  },
  alreadyFixed: { title: 'An empty cart throws', paths: [], noChange: 'total([]) is 0: reduce starts from 0.' },
  move: {
    title: 'Move slug under text',
    kind: 'refactor',
    paths: ['src/slug.js', 'test/slug.test.js'],
    work: [run('mkdir src/text && mv src/slug.js src/text/'), edit('test/slug.test.js', 'src/slug', 'src/text/slug')],
  },
  mode: { title: 'Make the script executable', kind: 'refactor', paths: [BIN], work: [run(`chmod +x ${BIN}`)] },
  binary: {
    title: 'Show the logo in the manual',
    kind: 'docs',
    paths: ['docs/usage.md'],
    work: [
      run(`echo ${LOGO.toString('base64')} | base64 -d > docs/logo.png`),
      write('docs/usage.md', '# Usage\n\n![Logo](logo.png)\n'),
    ],
  },
  backport: {
    title: 'Ship free at exactly 50 in the release',
    baseBranch: 'release/1.0',
    paths: ['src/shipping.js'],
    work: [edit('src/shipping.js', '> 50', '>= 50')],
    check: testOf('free at 50', 'shipping', 'shipping(50)', 0),
  },
  nestedRules: {
    title: 'Round the tax',
    paths: ['src/billing/tax.js'],
    work: [edit('src/billing/tax.js', 'cents * 0.2', 'Math.round(cents * 0.2)')],
    check: testOf('rounds', 'billing/tax', 'tax(13)', 3),
  },
  fixWithTest: {
    title: 'Slugs keep their second space',
    paths: ['src/slug.js'],
    work: [
      edit('src/slug.js', 'replace(', 'replaceAll('),
      write('test/long-slug.test.js', testOf('joins three words', 'slug', "slug('a b c')", "'a-b-c'")),
      run('npm test'),
    ],
    check: testOf('no space is left', 'slug', "slug('Big Red Hat')", "'big-red-hat'"),
  },
  feature: {
    title: 'Add coupons',
    paths: ['src/coupons.js', 'src/checkout.js', BIN],
    work: [
      write('src/coupons.js', 'exports.worth = (code) => ({ TEN: 10 })[code] ?? 0;\n'),
      write('src/checkout.js', "exports.due = (total, code) => total - require('./coupons').worth(code);\n"),
      write(BIN, "console.log(require('../src/checkout').due(3, process.argv[2]));\n"),
    ],
    check: testOf('takes a coupon off', 'checkout', "due(30, 'TEN')", 20),
  },
  data: {
    title: 'Allow 20 items',
    paths: ['src/limits.json'],
    work: [edit('src/limits.json', '10', '20')],
    check: testOf('allows 20', 'limits.json', 'items', 20),
  },
  testsOnly: {
    title: 'Cover the tax with a test',
    kind: 'refactor',
    paths: ['test/tax.test.js'],
    work: [write('test/tax.test.js', testOf('is a fifth', 'billing/tax', 'tax(100)', 20))],
  },
  script: {
    title: 'Add a start script',
    kind: 'refactor',
    paths: ['package.json'],
    work: [edit('package.json', '"scripts": {', `"scripts": {\n    "start": "node ${BIN}",`)],
  },
  droppedDependency: {
    title: 'Drop the unused package',
    kind: 'refactor',
    paths: ['package.json'],
    work: [write('package.json', json(MANIFEST))],
  },
};
