import { z } from 'zod';

const TEXTS = ['int', 'float', 'other'] as const;
const COLLECTIONS = ['list', 'tuple', 'set', 'dict', 'complex'] as const;
const DEEPEST = 1000;

/** A Python value as values.py writes it. A `number` is an integer, and a dict holds its pairs as tuples. */
export type Value =
  | null
  | boolean
  | number
  | string
  | [kind: (typeof TEXTS)[number], text: string]
  | [kind: (typeof COLLECTIONS)[number], items: Value[]];

/** Checked by hand, since a result may have a million parts. */
export const valueSchema = z.custom<Value>((value) => isValue(value, 0));

function isValue(value: unknown, depth: number): boolean {
  if (value === null || typeof value === 'boolean' || typeof value === 'string') return true;
  if (!Array.isArray(value)) return Number.isSafeInteger(value);
  const [kind, content]: unknown[] = value;
  if (typeof content === 'string') {
    return kind === 'int' ? /^-?0x[\da-f]+$/.test(content) : TEXTS.some((known) => known === kind);
  }
  const isCollection = COLLECTIONS.some((known) => known === kind) && Array.isArray(content);
  return isCollection && depth < DEEPEST && content.every((item) => isValue(item, depth + 1));
}

export const bigIntegerOf = (hex: string): bigint => (hex.startsWith('-') ? -BigInt(hex.slice(1)) : BigInt(hex));

export const floatOf = (text: string): number => Number(text.replace('inf', 'Infinity'));

/** The items of a list or a tuple. */
export const sequenceOf = (value: Value): Value[] | null =>
  Array.isArray(value) && (value[0] === 'list' || value[0] === 'tuple') ? value[1] : null;
