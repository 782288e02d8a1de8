const dollars = (digits: number) =>
  new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD', maximumFractionDigits: digits });
const CENTS = dollars(2);
const FINE = dollars(4);

/** Cents, but finer below ten cents, so that one cheap call never reads as free. */
export function usd(amount: number): string {
  if (amount > 0 && amount < 0.0001) return '<$0.0001';
  return (Math.abs(amount) < 0.1 ? FINE : CENTS).format(amount);
}
