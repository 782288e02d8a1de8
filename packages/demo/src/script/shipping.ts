import { byRole, read, inOrder, submit } from '../model/replies.ts';
import type { Script } from '../model/script.ts';
import { revised } from '../sample/files.ts';
import { blockOf, checkerTurn, coderTurn } from './story.ts';

const QUESTION = {
  question: 'The title says "from $50" and the text "over $50". What does an order of exactly $50.00 pay for shipping?',
  readings: ['Nothing: $50.00 ships free.', 'The usual price: only $50.01 or more ships free.'],
};

const PLAN = {
  readSet: [{ path: 'src/shipping.js', anchor: 'shippingFor', change: true }, { path: 'src/cart.js' }],
  interface: 'src/cart.js: totals(items) → { goods, shipping, total }',
};

/** A script cannot understand a note, so it looks for a few telling words. */
const MEANS_OVER = /usual|50\.01|\b(over|above|more than|not free|second)\b|\bpays?\b(?! nothing)/i;

export const shipping: Script = (call) => {
  const answer = /^Answer: (.*)/m.exec(blockOf(call, 'amendments'))?.[1];
  if (!answer) {
    const draft = { ...PLAN, document: 'Return no charge from `shippingFor` once the goods reach the threshold.' };
    return inOrder(
      { tools: [read('src/shipping.js'), read('src/cart.js')] },
      submit({ ...draft, questions: [QUESTION] }),
    )(call);
  }

  const over = MEANS_OVER.test(answer);
  const rule = over ? 'more than $50' : '$50 or more';
  const source = revised(
    'src/shipping.js',
    ['1000;', '1000;\nconst FREE_SHIPPING_CENTS = 5000;'],
    ['({ grams }) {', `({ goods, grams }) {\n  if (goods ${over ? '>' : '>='} FREE_SHIPPING_CENTS) return 0;`],
  );
  const tests = `import { totals } from '../src/cart.js';

test('a heavy order of $60 ships free', () => {
  assert.equal(totals({ notebook: 6 }).shipping, 0);
});

test('an order of exactly $50 ${over ? 'pays for shipping' : 'ships free'}', () => {
  assert.equal(totals({ notebook: 5 }).shipping, ${over ? 900 : 0});
});
`;
  return byRole({
    planner: submit({
      ...PLAN,
      document: `In \`shippingFor\`, return 0 when the goods cost ${rule}. \`totals\` already passes them.`,
    }),
    checker: checkerTurn(
      'test/shipping.acceptance.test.js',
      tests,
      'Covers an order above the threshold, and one exactly on it.',
    ),
    coder: coderTurn(
      { 'src/shipping.js': source },
      { summary: `Orders whose goods cost ${rule} now ship free, whatever they weigh.` },
    ),
  })(call);
};
