export const DISCOUNT_TICKET = {
  title: 'Add discount codes',
  body: `Let a customer give one discount code with an order.

- \`SAVE10\` takes 10% off the goods, and \`FIVEOFF\` takes $5 off them.
- A discount is never more than the goods cost, and never reduces shipping.
- Codes are not case-sensitive. An unknown code is an error.
- The receipt shows the discount on a line of its own.`,
};

export const CURRENCY_TICKET = {
  title: 'Show prices in euros and pounds',
  body: `The price list should be available in EUR and GBP as well as USD.

Use fixed rates for now: one dollar is 0.90 euros or 0.80 pounds. Orders are still charged in dollars.`,
};

export const SHIPPING_TICKET = {
  title: 'Make shipping free from $50',
  body: 'Orders over $50 should ship free, whatever they weigh.',
};

/** The first reaches a pull request, the second stops at a cap, and the third needs an answer. */
export const DEMO_TICKETS = [DISCOUNT_TICKET, CURRENCY_TICKET, SHIPPING_TICKET];
