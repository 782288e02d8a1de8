const TEST_IMPORTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
`;

export const testFile = (body: string): string => TEST_IMPORTS + body;

export const SAMPLE_FILES = {
  'README.md': `# Sample shop

The prices, totals and receipts of a small stationery shop. Capstan's demo works on this repository.

Run the tests with \`node --test\`.
`,
  'AGENTS.md': `- Money is always a whole number of cents.
- Use no dependencies. Tests use node:test and live in test/.
`,
  'capstan.yml': `setup: null
test: node --test
`,
  'package.json': `{
  "name": "sample-shop",
  "private": true,
  "type": "module",
  "scripts": { "test": "node --test" }
}
`,
  'src/money.js': `export function formatMoney(cents) {
  return '$' + Math.floor(cents / 100) + '.' + String(cents % 100).padStart(2, '0');
}
`,
  'src/catalog.js': `import { formatMoney } from './money.js';

const PRODUCTS = new Map([
  ['pencil', { cents: 150, grams: 10 }],
  ['notebook', { cents: 1000, grams: 400 }],
  ['pen', { cents: 1999, grams: 40 }],
]);

export function product(name) {
  if (!PRODUCTS.has(name)) throw new Error('Unknown product: ' + name);
  return PRODUCTS.get(name);
}

export function priceList() {
  return [...PRODUCTS].map(([name, { cents }]) => name + ' ' + formatMoney(cents));
}
`,
  'src/shipping.js': `const HEAVY_GRAMS = 1000;

export function shippingFor({ grams }) {
  return grams > HEAVY_GRAMS ? 900 : 500;
}
`,
  'src/cart.js': `import { product } from './catalog.js';
import { shippingFor } from './shipping.js';

function sum(items, field) {
  return Object.entries(items).reduce((total, [name, count]) => total + product(name)[field] * count, 0);
}

export function totals(items) {
  const goods = sum(items, 'cents');
  const shipping = shippingFor({ goods, grams: sum(items, 'grams') });
  return { goods, shipping, total: goods + shipping };
}
`,
  'src/receipt.js': `import { totals } from './cart.js';
import { formatMoney } from './money.js';

export function receipt(items) {
  const { goods, shipping, total } = totals(items);
  return [
    'Goods ' + formatMoney(goods),
    'Shipping ' + formatMoney(shipping),
    'Total ' + formatMoney(total),
  ];
}
`,
  'test/catalog.test.js': testFile(`import { priceList, product } from '../src/catalog.js';

test('lists each product with its price', () => {
  assert.deepEqual(priceList(), ['pencil $1.50', 'notebook $10.00', 'pen $19.99']);
});

test('refuses an unknown product', () => {
  assert.throws(() => product('piano'), /Unknown product/);
});
`),
  'test/cart.test.js': testFile(`import { totals } from '../src/cart.js';
import { receipt } from '../src/receipt.js';

test('adds shipping to the goods', () => {
  assert.equal(totals({ pencil: 2, notebook: 1 }).total, 1800);
});

test('charges more to ship a heavy order', () => {
  assert.equal(totals({ notebook: 3 }).shipping, 900);
});

test('prints a receipt', () => {
  assert.deepEqual(receipt({ pen: 1 }), ['Goods $19.99', 'Shipping $5.00', 'Total $24.99']);
});
`),
};

/** A sample file with each pair's first text replaced by its second. */
export const revised = (path: keyof typeof SAMPLE_FILES, ...changes: [string, string][]): string =>
  changes.reduce((text, [old, replacement]) => text.replace(old, () => replacement), SAMPLE_FILES[path]);
