/** An exact amount, in 10⁻¹² dollars: one token at any rate in the price table is a whole number of them. */
export type Picodollars = bigint;

const PLACES = 12;

/** Reads decimal text such as `-0.25`, the form in which Postgres gives amounts. */
export function parseUsd(text: string): Picodollars {
  const [, whole, fraction = ''] = /^(-?\d+)(?:\.(\d{1,12}))?$/.exec(text) ?? [];
  if (!whole) throw new Error(`Not an exact amount of dollars: ${text}`);
  return BigInt(whole + fraction.padEnd(PLACES, '0'));
}

/** Decimal text with every significant digit and no exponent. */
export function usdText(amount: Picodollars): string {
  const digits = (amount < 0n ? -amount : amount).toString().padStart(PLACES + 1, '0');
  const fraction = digits.slice(-PLACES).replace(/0+$/, '');
  return `${amount < 0n ? '-' : ''}${digits.slice(0, -PLACES)}${fraction && `.${fraction}`}`;
}
