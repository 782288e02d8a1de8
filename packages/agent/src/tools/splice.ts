export type Splice =
  /** The bytes from `start` to `end` of the original were replaced, and no others. */
  | { kind: 'spliced'; bytes: Buffer; start: number; end: number; line: number; exact: boolean }
  | { kind: 'ambiguous'; lines: number[] }
  | { kind: 'missed' };

const MATCHES_LISTED = 10;
const LINE_END = /\r\n?|\n/g;
/** Not `\s`, which would take byte A0 out of the middle of a character. */
const WHITESPACE = /[ \t\r\n]+/g;

/**
 * Replaces the one match of `old`: exact but for line ends, or else with runs of whitespace taken as equal.
 * It works on Latin-1 strings, in which a character is a byte, so the file is never decoded.
 */
export function splice(file: Buffer, old: string, replacement: string): Splice {
  const text = file.toString('latin1');
  const wanted = asBytes(old);
  const exactly = find(text, wanted, LINE_END, '\n');
  const exact = exactly.length > 0;
  const matches = exact ? exactly : find(text, trimmed(wanted), WHITESPACE, ' ');
  const lineAt = (index: number) => text.slice(0, index).split(LINE_END).length;
  const [match, another] = matches;
  if (!match) return { kind: 'missed' };
  if (another) return { kind: 'ambiguous', lines: matches.map(({ start }) => lineAt(start)) };

  const { start, end } = match;
  const fitted = exact ? asBytes(replacement) : reindented(asBytes(replacement), wanted, text.slice(0, start));
  const lineEnd = /\r\n?|\n/.exec(text.slice(start))?.[0] ?? /\r\n?|\n/.exec(text)?.[0];
  const inserted = Buffer.from(lineEnd ? fitted.replace(LINE_END, lineEnd) : fitted, 'latin1');
  const bytes = Buffer.concat([file.subarray(0, start), inserted, file.subarray(end)]);
  return { kind: 'spliced', bytes, start, end, line: lineAt(start), exact };
}

/** Where `needle` is in `text`, when every match of `gap` in either counts as the one character `filler`. */
function find(text: string, needle: string, gap: RegExp, filler: string): { start: number; end: number }[] {
  const plainText = text.replace(gap, filler);
  const plainNeedle = needle.replace(gap, filler);
  if (!plainNeedle) return [];
  const original = (plainIndex: number) => {
    let index = plainIndex;
    for (const match of text.matchAll(gap)) {
      if (match.index >= index) break;
      index += match[0].length - 1;
    }
    return index;
  };
  const matches = [];
  let at = plainText.indexOf(plainNeedle);
  while (at >= 0 && matches.length < MATCHES_LISTED) {
    matches.push({ start: original(at), end: original(at + plainNeedle.length) });
    at = plainText.indexOf(plainNeedle, at + 1);
  }
  return matches;
}

/** A loose match leaves the whitespace around it in place, so the new text takes the file's indentation. */
function reindented(replacement: string, old: string, before: string): string {
  const given = indentOf(old);
  const actual = indentOf(before.slice(before.lastIndexOf('\n') + 1));
  const lines = trimmed(replacement).split(LINE_END);
  const moved = (line: string) => (line && line.startsWith(given) ? actual + line.slice(given.length) : line);
  // With no indentation on old's first line, nothing says how far the other lines are out.
  return lines.map((line, index) => (index === 0 || !given ? line : moved(line))).join('\n');
}

const asBytes = (text: string) => Buffer.from(text).toString('latin1');
const trimmed = (text: string) => text.replace(/^[ \t\r\n]+|(?<![ \t\r\n])[ \t\r\n]+$/g, '');
const indentOf = (text: string) => /^(?:[ \t]*\r?\n)*([ \t]*)/.exec(text)?.[1] ?? '';
