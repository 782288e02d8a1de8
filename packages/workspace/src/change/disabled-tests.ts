import { plural } from '@capstan/core/plural';
import type { FileChange } from './change.ts';
import { rustTestsIn, TEST_FILE } from './classify.ts';
import { newLines, sameShape } from './patch.ts';

const MARKER = new RegExp(
  [
    /\b(it|test|describe|suite|context)(\.\w+)?\.(skip|only|todo|skipIf|runIf|fails|failing)\b/,
    /^\s*(x(it|test|describe)|f(it|describe))\(/,
    /\b(it|test|describe|suite)\(.*[{,]\s*(skip|only|todo)\s*:\s*(?!false)\S/,
    /\b(t|b|this|ctx|context)\.(skip|todo|Skip|Skipf|SkipNow)\(/,
    /\bpytest\.(mark\.)?(skip|skipif|xfail)\b|^\s*@(unittest\.)?(skip|skipIf|skipUnless|expectedFailure)\b|\b[sS]kipTest\b/,
    /^\s*(@(Disabled|Ignore)\b|#\[ignore\b|\/\/go:build ignore)/,
  ]
    .map(({ source }) => source)
    .join('|'),
);
const DECLARATION =
  /\b(?:it|test)\(\s*['"`](.+?)['"`]\s*,|\b(?:def|func) +([tT]est\w*)|(?:#\[test\]|@Test)[^(]*?(\w+)\(/g;

const ASSERTION =
  /\b(?:assert\w*(?:\.\w+)*!?|(?<!\.)expect\w*|require\.\w+|pytest\.raises|t\.(?:Error|Fatal)f?)\(|^\s*assert |\.should\b/;
const COMMENT = /^\s*(\/\/|#|\/?\*)/;

/** Skip and focus markers that a change adds, and test files and assertions that it removes without moving them. */
export function disabledTests(files: FileChange[]): string[] {
  const tests = files.filter(({ kind, path }) => kind === 'test' || path.endsWith('.rs'));
  const markers = (from: string | null, to: string | null) =>
    newLines(from, to).filter(({ text }) => MARKER.test(text.slice(0, 500)));
  const dropped = tests.flatMap(({ before, after }) => markers(after, before).map(({ text }) => text.trim()));

  const added = tests.flatMap(({ path, before, after }) => {
    const fresh = markers(before, after).filter(({ text }) => !dropped.includes(text.trim()));
    // A marker on a line that was only reworded is not a new one.
    if (fresh.length <= markers(after, before).length) return [];
    return fresh.map(({ text, line }) => `${path}:${line}: ${text.trim().slice(0, 120)}`);
  });

  const arrived = new Set(
    tests.flatMap(({ before, after }) => titlesIn(after).filter((title) => !before?.includes(title))),
  );
  const deleted = tests.filter(({ status, path, before }) => {
    if (status !== 'deleted') return false;
    const titles = titlesIn(before);
    if (titles.length === 0) return TEST_FILE.test(path);
    // A rename can change a file's name and its titles at once. The run then shows whether its tests survived.
    const replaced = tests.some(
      (file) =>
        file.status === 'added' && titlesIn(file.after).length >= titles.length && sameShape(before, file.after),
    );
    return !replaced && !titles.every((title) => arrived.has(title));
  });
  return [...added, ...deleted.map(({ path }) => `${path} was deleted`), ...lostAssertions(tests.map(testsOnly))];
}

/** In a source file, an assertion above the tests is the program's own. */
const testsOnly = (file: FileChange): FileChange =>
  file.kind === 'test' ? file : { ...file, before: rustTestsIn(file.before), after: rustTestsIn(file.after) };

/** Counted for each file, so that new tests elsewhere hide nothing. An assertion may be rewritten, or move as it is. */
function lostAssertions(files: FileChange[]): string[] {
  const compared = files.map((file) => ({ ...file, gained: newAssertions(file.before, file.after) }));
  const arrived = new Set(compared.flatMap(({ gained }) => gained));
  return compared.flatMap(({ path, status, before, after, gained }) => {
    if (status === 'deleted') return [];
    const gone = newAssertions(after, before).filter((line) => !arrived.has(line));
    const lost = gone.length - gained.length;
    return lost > 0 ? [`${path} has ${plural(lost, 'assertion')} fewer`] : [];
  });
}

const newAssertions = (from: string | null, to: string | null) =>
  newLines(from, to)
    .map(({ text }) => text.slice(0, 500).trim())
    .filter((line) => ASSERTION.test(line) && !COMMENT.test(line));

const titlesIn = (text: string | null) =>
  [...(text ?? '').matchAll(DECLARATION)].map((match) => match.slice(1).join(''));
