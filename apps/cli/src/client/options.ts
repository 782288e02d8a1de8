import { InvalidArgumentError } from 'commander';

/** Parsers for what people type. */

export function dollars(text: string): number {
  const amount = /^\$?(\d+\.?\d*|\.\d+)$/.test(text.trim()) ? Number(text.replace('$', '')) : 0;
  if (amount > 0) return amount;
  throw new InvalidArgumentError('Give dollars above zero, such as 5 or 0.50.');
}

export function wholeNumber(text: string): number {
  if (/^\d{1,9}$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError('Give a whole number.');
}

export function id(text: string): string {
  const digits = /^#?(\d+)$/.exec(text.trim())?.[1];
  if (digits) return digits;
  throw new InvalidArgumentError(
    'An id is a number, such as 12. `ticket list`, `inbox list` and `repo list` show them.',
  );
}

/** For an option that may be given more than once. */
export const each =
  <T>(parse: (text: string) => T) =>
  (text: string, earlier: T[] = []): T[] => [...earlier, parse(text)];
