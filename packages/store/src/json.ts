import type { Prisma } from './generated/client.ts';

/** Postgres refuses a NUL or half a surrogate pair, and a test's output may hold either. */
export const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '\u2400');

export function toJson(value: unknown): Prisma.InputJsonValue {
  return JSON.parse(JSON.stringify(value, storableValue)) as Prisma.InputJsonValue;
}

function storableValue(_key: string, value: unknown): unknown {
  if (typeof value === 'string') return storable(value);
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [storable(key), inner]));
}

/** For columns that only `toJson` of the same type ever writes. */
// oxlint-disable-next-line typescript/no-unnecessary-type-parameters
export const fromJson = <T>(value: Prisma.JsonValue): T => value as T;
