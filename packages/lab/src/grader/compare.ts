import { bigIntegerOf, floatOf, sequenceOf, type Value } from './value.ts';

const FLOAT_TOLERANCE = 1e-6;
const RELATIVE_TOLERANCE = 1e-7;

/** Python's `==`, or else closeness: for floats always, and for other numbers when the task has a tolerance. */
export function matches(actual: Value, expected: Value, tolerance: number): boolean {
  if (canonical(actual) === canonical(expected)) return true;
  const allowed = tolerance || (isFloats(expected) ? FLOAT_TOLERANCE : 0);
  return allowed > 0 && kindOf(actual) === kindOf(expected) && isClose(actual, expected, allowed);
}

/** The same text for values that Python holds equal: 1, 1.0 and True, or two sets in any order. */
export function canonical(value: Value): string {
  if (!Array.isArray(value)) return JSON.stringify(typeof value === 'boolean' ? Number(value) : value);
  const [kind, content] = value;
  switch (kind) {
    case 'int':
      return String(bigIntegerOf(content));
    case 'float':
      return String(Number.isInteger(floatOf(content)) ? BigInt(floatOf(content)) : floatOf(content));
    case 'other':
      return `other${JSON.stringify(content)}`;
    case 'set':
    case 'dict':
      return `${kind}(${content.map(canonical).sort().join()})`;
    default: {
      const parts = content.map(canonical);
      return kind === 'complex' && parts[1] === '0' ? String(parts[0]) : `${kind}(${parts.join()})`;
    }
  }
}

const kindOf = (value: Value) => (Array.isArray(value) ? value[0] : typeof value === 'number' ? 'int' : typeof value);

const isFloats = (value: Value) => (sequenceOf(value) ?? [value]).every((item) => kindOf(item) === 'float');

function isClose(actual: Value, expected: Value, tolerance: number): boolean {
  const [got, wanted] = [partsOf(actual), partsOf(expected)];
  if (got && wanted) {
    return got.length === wanted.length && got.every((item, i) => isClose(item, wanted[i] ?? null, tolerance));
  }
  const [a, b] = [numberOf(actual), numberOf(expected)];
  if (!Number.isFinite(a) || !Number.isFinite(b)) return canonical(actual) === canonical(expected);
  return Math.abs(a - b) <= tolerance + RELATIVE_TOLERANCE * Math.abs(b);
}

const partsOf = (value: Value) => (Array.isArray(value) && value[0] === 'complex' ? value[1] : sequenceOf(value));

function numberOf(value: Value): number {
  if (!Array.isArray(value)) return typeof value === 'number' ? value : NaN;
  if (value[0] === 'int') return Number(bigIntegerOf(value[1]));
  return value[0] === 'float' ? floatOf(value[1]) : NaN;
}
