export type Redact = (text: string) => string;

/** Providers refuse a lone surrogate, and Postgres a NUL. */
export const scrubber =
  (redact: Redact): Redact =>
  (text) =>
    redact(text).toWellFormed().replaceAll('\0', '␀');

/** Applies `change` to every string in a JSON value, keys included. */
export function mapStrings<T>(value: T, change: Redact): T {
  const visit = (inner: unknown): unknown => {
    if (typeof inner === 'string') return change(inner);
    if (Array.isArray(inner)) return inner.map(visit);
    if (inner === null || typeof inner !== 'object') return inner;
    return Object.fromEntries(Object.entries(inner).map(([key, item]) => [change(key), visit(item)]));
  };
  return visit(value) as T;
}
