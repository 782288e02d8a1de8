import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splice } from './splice.ts';

const lineEnd = fc.constantFrom('\n', '\r\n', '\r');
/** Anything but the guillemets that mark the place to edit: invalid UTF-8, marks, mixed line ends. */
const surroundings = fc
  .array(
    fc.oneof(
      fc.uint8Array({ maxLength: 8 }),
      fc.constantFrom('\r\n', '\n', ' \t', '\ufeff', 'à', '語').map((text) => Buffer.from(text)),
    ),
  )
  .map((pieces) => Buffer.from(Buffer.concat(pieces).filter((byte) => byte !== 0xab && byte !== 0xbb)));
const words = fc.array(fc.constantFrom('a', 'à', '語', '$&', '(', '\\', '😀'), { minLength: 1, maxLength: 5 });

test('an edit changes no byte outside its match, whatever the line ends or encoding', () => {
  fc.assert(
    fc.property(
      surroundings,
      surroundings,
      words,
      words,
      lineEnd,
      fc.constantFrom('', '  ', '\t'),
      (before, after, old, next, end, indent) => {
        const file = Buffer.concat([before, Buffer.from(`«${old.join(end + indent)}»`), after]);
        const result = splice(file, `«${old.join('\n')}»`, next.join(''));
        expect(result).toMatchObject({ kind: 'spliced', exact: indent === '' || old.length === 1 });
        expect(
          result.kind === 'spliced' && result.bytes.equals(Buffer.concat([before, Buffer.from(next.join('')), after])),
        ).toBe(true);
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([
  ['new lines take the line ends of their place', 'a\nb\r\nc\r\n', 'b\nc', 'x\ny\nz', 'a\nx\r\ny\r\nz\r\n'],
  ['a match may begin at a line end', 'a\r\nb\r\n', '\nb', '', 'a\r\n'],
  ['an exact match wins over a loose one', 'a  b\na b\n', 'a b', 'c', 'a  b\nc\n'],
  [
    "a loose match keeps the file's indentation",
    '\tif x:\n\t\ty\n',
    '  if x:\n  \ty\n',
    '  if z:\n  \ty\n',
    '\tif z:\n\t\ty\n',
  ],
])('%s', (_, file, old, replacement, expected) => {
  const result = splice(Buffer.from(file), old, replacement);
  expect(result.kind === 'spliced' && result.bytes.toString()).toBe(expected);
});

test('matches that overlap are ambiguous, and whitespace alone matches nothing loosely', () => {
  expect(splice(Buffer.from('a\na\na\n'), 'a\na', '')).toEqual({ kind: 'ambiguous', lines: [1, 2] });
  expect(splice(Buffer.from('a b'), '\t', '')).toEqual({ kind: 'missed' });
});
