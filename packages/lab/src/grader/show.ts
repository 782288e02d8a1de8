import { canonical } from './compare.ts';
import { bigIntegerOf, sequenceOf, type Value } from './value.ts';

const SHOWN_CHARACTERS = 1500;

/** A value as Python source, cut if it is long. */
export const show = (value: Value): string => cut(source(value));

export const showCall = (name: string, given: Value[]): string => `${name}(${cut(given.map(source).join(', '))})`;

/** Where two sequences part, for when a cut would hide it. */
export function hiddenDifference(actual: Value, expected: Value): string | null {
  const [got, wanted] = [sequenceOf(actual), sequenceOf(expected)];
  if (!got || !wanted || source(expected).length <= SHOWN_CHARACTERS) return null;
  const at = wanted.findIndex((item, i) => i < got.length && canonical(item) !== canonical(got[i] ?? null));
  if (at >= 0) return `item ${at} should be ${show(wanted[at] ?? null)}, and is ${show(got[at] ?? null)}`;
  return got.length === wanted.length ? null : `there should be ${wanted.length} items, and there are ${got.length}`;
}

const cut = (text: string) =>
  text.length > SHOWN_CHARACTERS
    ? `${text.slice(0, SHOWN_CHARACTERS)}… (${text.length - SHOWN_CHARACTERS} more characters)`
    : text;

function source(value: Value): string {
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (!Array.isArray(value)) return JSON.stringify(value);
  const [kind, content] = value;
  if (typeof content === 'string') return kind === 'int' ? String(bigIntegerOf(content)) : content;
  if (kind === 'dict') return `{${content.map((pair) => sequenceOf(pair)?.map(source).join(': ')).join(', ')}}`;
  const items = content.map(source).join(', ');
  if (kind === 'list') return `[${items}]`;
  if (kind === 'set') return items ? `{${items}}` : 'set()';
  if (kind === 'complex') return `complex(${items})`;
  return content.length === 1 ? `(${items},)` : `(${items})`;
}
