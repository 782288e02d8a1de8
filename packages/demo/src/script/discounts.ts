import { blocker, byRole, read, review, search, inOrder, submit } from '../model/replies.ts';
import type { ScriptedCall } from '../model/script.ts';
import { revised, testFile } from '../sample/files.ts';
import { blockerIds, blockOf, checkerTurn, coderTurn } from './story.ts';

const PLAN = {
  document: 'Put the codes in a new `src/discounts.js`. `totals` and `receipt` each take an optional code.',
  readSet: [
    { path: 'src/discounts.js', change: true },
    { path: 'src/cart.js', anchor: 'totals', change: true },
    { path: 'src/receipt.js', change: true },
    { path: 'src/money.js' },
  ],
  interface: `src/cart.js: totals(items, code?) → { goods, discount, shipping, total }
src/receipt.js: receipt(items, code?) → string[]`,
};

const DESIGN = `## Approach

A new \`src/discounts.js\` exports \`discountFor(goods, code)\`, in cents. It holds the table of codes, so a new code is one line.

- \`totals(items, code)\` subtracts the discount from the goods, then adds shipping.
- \`receipt(items, code)\` prints \`Discount -$x\` after the goods, when there is one.

## Edge cases

- No code gives no discount, so present callers are unaffected.
- Codes are upper-cased before the lookup, and an unknown one throws.
- The discount is capped at the cost of the goods.

## Tests

\`test/discounts.test.js\` covers each code and an unknown one.`;

/** The first attempt forgets the cap, which the checker catches. The second leaves fractions of a cent. */
const ATTEMPTS = {
  first: 'rule(goods)',
  capped: 'Math.min(goods, rule(goods))',
  rounded: 'Math.min(goods, Math.round(rule(goods)))',
};

const filesWith = (discount: string) => ({
  'src/discounts.js': `const CODES = new Map([
  ['SAVE10', (goods) => goods / 10],
  ['FIVEOFF', () => 500],
]);

export function discountFor(goods, code) {
  if (code === undefined) return 0;
  const rule = CODES.get(code.toUpperCase());
  if (!rule) throw new Error('Unknown discount code: ' + code);
  return ${discount};
}
`,
  'src/cart.js': revised(
    'src/cart.js',
    ['import { shippingFor }', "import { discountFor } from './discounts.js';\nimport { shippingFor }"],
    ['totals(items)', 'totals(items, code)'],
    ['  const shipping', '  const discount = discountFor(goods, code);\n  const shipping'],
    ['shipping, total: goods + shipping', 'discount, shipping, total: goods - discount + shipping'],
  ),
  'src/receipt.js': revised(
    'src/receipt.js',
    ['receipt(items)', 'receipt(items, code)'],
    ['shipping, total } = totals(items)', 'discount, shipping, total } = totals(items, code)'],
    ["    'Shipping '", "    ...(discount > 0 ? ['Discount -' + formatMoney(discount)] : []),\n    'Shipping '"],
  ),
  'test/discounts.test.js': testFile(`import { discountFor } from '../src/discounts.js';

test('each code gives its discount', () => {
  assert.equal(discountFor(2000, 'SAVE10'), 200);
  assert.equal(discountFor(2000, 'FIVEOFF'), 500);
});
${discount === ATTEMPTS.rounded ? ROUNDING_TEST : ''}`),
});

const ROUNDING_TEST = `
test('a discount is a whole number of cents', () => {
  assert.equal(discountFor(1999, 'SAVE10'), 200);
});
`;

const CHECKER_TESTS = `import { totals } from '../src/cart.js';
import { receipt } from '../src/receipt.js';

test('SAVE10 takes a tenth off the goods, in any case', () => {
  assert.equal(totals({ notebook: 2 }, 'save10').total, 2300);
});

test('FIVEOFF on goods of $3 leaves the shipping to pay', () => {
  assert.equal(totals({ pencil: 2 }, 'FIVEOFF').total, 500);
});

test('an unknown code is an error', () => {
  assert.throws(() => totals({ pencil: 1 }, 'FREE'));
});

test('the receipt has a line for the discount', () => {
  assert.equal(receipt({ notebook: 1 }, 'FIVEOFF').length, 4);
});
`;

function attemptFor(call: ScriptedCall): string {
  const diff = blockOf(call, 'diff');
  if (call.lens || blockerIds(call).length > 0 || diff.includes(ATTEMPTS.rounded)) return ATTEMPTS.rounded;
  return blockOf(call, 'failures') || diff.includes(ATTEMPTS.capped) ? ATTEMPTS.capped : ATTEMPTS.first;
}

const FRACTIONS = blocker(
  'SAVE10 on one pen (1999 cents) gives a discount of 199.9 cents, which the receipt prints as "$1.99.9". Round the discount to a whole cent.',
  { location: 'src/discounts.js:10' },
);
const REMARK = blocker('The amounts in the table of codes would be easier to read with names.', {
  severity: 'nit',
  blocking: false,
  location: 'src/discounts.js:3',
});

export const discounts = byRole({
  planner: inOrder({ tools: [search('totals'), read('src/cart.js'), read('src/receipt.js')] }, submit(PLAN)),
  designer: submit({ ...PLAN, document: DESIGN }),
  checker: checkerTurn(
    'test/discounts.acceptance.test.js',
    CHECKER_TESTS,
    'Covers both codes, a discount larger than the goods, an unknown code and the receipt.',
  ),
  coder: (call) =>
    coderTurn(filesWith(attemptFor(call)), {
      summary:
        'An order can now carry a discount code: SAVE10 for 10% off the goods, or FIVEOFF for $5 off. Shipping is never discounted, and the receipt shows the discount on its own line.',
      responses: blockerIds(call).map((finding) => ({
        finding,
        action: 'fixed',
        note: 'The discount is now rounded.',
      })),
    })(call),
  'code-reviewer': (call) => {
    if (call.lens !== 'correctness') return review(REMARK);
    return blockOf(call, 'diff').includes(ATTEMPTS.rounded) ? review() : review(FRACTIONS);
  },
});
