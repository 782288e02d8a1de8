import { blocker, byRole, read, review, inOrder, submit } from '../model/replies.ts';
import { revised } from '../sample/files.ts';
import { blockerIds, checkerTurn, coderTurn } from './story.ts';

const PLAN = {
  document: `Add \`src/currencies.js\`, with each currency's symbol and fixed rate. \`formatMoney\` takes a symbol, and \`priceList\` a currency, both defaulting to dollars. Converted prices are rounded to a whole cent.`,
  readSet: ['src/currencies.js', 'src/money.js', 'src/catalog.js'].map((path) => ({ path, change: true })),
  interface: "src/catalog.js: priceList(currency?: 'USD' | 'EUR' | 'GBP') → string[]",
};

/** Each is answered in the next round, and each time the reviewer thinks of another. */
const OBJECTIONS = [
  ['Nothing says how the rates are kept up to date.', 'The rates are constants, changed by a commit.'],
  ['A currency with no minor unit, such as the yen, would print wrongly.', 'Only USD, EUR and GBP are supported.'],
  ['Some locales write the euro sign after the amount.', 'The symbol always comes first.'],
  ['Rounded prices may not add up to a converted total.', 'Totals are never converted.'],
  ['There is no record of which rate a customer was shown.', 'The rates are in version control.'],
  ['The design does not consider caching converted prices.', 'Three multiplications need no cache.'],
] as const;

const objectionOf = (round: number) => OBJECTIONS[(round - 1) % OBJECTIONS.length] ?? OBJECTIONS[0];

const FILES = {
  'src/currencies.js': `const CURRENCIES = new Map([
  ['USD', { symbol: '$', rate: 1 }],
  ['EUR', { symbol: '€', rate: 0.9 }],
  ['GBP', { symbol: '£', rate: 0.8 }],
]);

export function currencyOf(code) {
  if (!CURRENCIES.has(code)) throw new Error('Unknown currency: ' + code);
  return CURRENCIES.get(code);
}
`,
  'src/money.js': revised('src/money.js', ["return '$'", 'return symbol'], ['(cents)', "(cents, symbol = '$')"]),
  'src/catalog.js': revised(
    'src/catalog.js',
    ['import { formatMoney }', "import { currencyOf } from './currencies.js';\nimport { formatMoney }"],
    ['priceList() {', "priceList(currency = 'USD') {\n  const { symbol, rate } = currencyOf(currency);"],
    ['formatMoney(cents)', 'formatMoney(Math.round(cents * rate), symbol)'],
  ),
};

const CHECKER_TESTS = `import { priceList } from '../src/catalog.js';

test('a $10 notebook costs 9 euros or 8 pounds', () => {
  assert.match(priceList('EUR')[1], /9\\.00/);
  assert.match(priceList('GBP')[1], /8\\.00/);
});
`;

export const currencies = byRole({
  planner: inOrder({ tools: [read('src/catalog.js'), read('src/money.js')] }, submit(PLAN)),
  designer: (call) => {
    const decisions = OBJECTIONS.slice(0, call.round - 1).map(([, answer]) => `- ${answer}`);
    const note = objectionOf(call.round - 1)[1];
    return submit({
      ...PLAN,
      document: [PLAN.document, ...(decisions.length > 0 ? ['\n## Decisions\n', ...decisions] : [])].join('\n'),
      responses: blockerIds(call).map((finding) => ({ finding, action: 'fixed', note })),
    });
  },
  'design-reviewer': ({ lens, round }) =>
    lens === 'simplicity' ? review() : review(blocker(objectionOf(round)[0], { location: 'src/currencies.js' })),
  checker: checkerTurn(
    'test/currencies.acceptance.test.js',
    CHECKER_TESTS,
    'Covers both rates, and leaves the symbols open.',
  ),
  coder: coderTurn(FILES, {
    summary: 'The price list can now be shown in euros or pounds, at fixed rates. Orders are still charged in dollars.',
  }),
});
