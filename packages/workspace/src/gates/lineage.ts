import type { FileChange } from '../change/change.ts';
import { linesOf, sameShape } from '../change/patch.ts';
import { leafOf } from '../reports/report.ts';
import type { KnownTest } from './base-run.ts';

/** Past either of these, the tests that are left are matched by their exact titles only. */
const MOST_PAIRS = 25_000_000;
const MOST_COMPARISONS = 20_000_000;

const wordsOf = (text: string) =>
  text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter((word) => word && !/^(tests?|it|should|the|a)$/.test(word));

/** For each test of the base, the test that it has become: itself, or the same one moved or renamed. */
export function traceTests<T extends KnownTest>(before: KnownTest[], after: T[], files: FileChange[]): Map<string, T> {
  const heirs = new Map<string, T>();
  const unclaimed = new Set(after);
  const matchBy = (keyOf: (test: KnownTest) => string) => {
    const waiting = new Map<string, T[]>();
    for (const test of unclaimed) {
      const key = keyOf(test);
      if (!waiting.get(key)?.push(test)) waiting.set(key, [test]);
    }
    for (const test of before) {
      const heir = heirs.has(test.name) || !keyOf(test) ? undefined : waiting.get(keyOf(test))?.shift();
      if (heir && unclaimed.delete(heir)) heirs.set(test.name, heir);
    }
  };
  matchBy(({ name }) => name);
  matchBy(({ title }) => title);
  matchBy(({ title }) => leafOf(title));

  const lost = before.filter(({ name }) => !heirs.has(name));
  if (lost.length === 0 || lost.length * unclaimed.size > MOST_PAIRS) return heirs;
  const isRenamed = renamesIn(files);
  for (const test of lost) {
    const heir = [...unclaimed].find((candidate) => isRenamed(test, candidate));
    if (heir && unclaimed.delete(heir)) heirs.set(test.name, heir);
  }
  return heirs;
}

function renamesIn(files: FileChange[]): (old: KnownTest, now: KnownTest) => boolean {
  const movedTo = new Map(files.map(({ from, path }) => [from ?? path, path]));
  const deleted = new Map(files.filter(({ status }) => status === 'deleted').map(({ path, before }) => [path, before]));
  const added = new Map(files.filter(({ status }) => status === 'added').map(({ path, after }) => [path, after]));
  let comparisons = 0;
  const edits = files.flatMap(({ patch }) => editedLines(patch));
  return (old, now) => {
    const [from, to] = [old.file ?? '', now.file ?? ''];
    if ((movedTo.get(from) ?? from) !== to && !deleted.has(from)) return false;
    comparisons += edits.length + 100;
    if (comparisons > MOST_COMPARISONS) return false;
    if (sameShape(deleted.get(from), added.get(to))) return true;
    const [was, is] = [leafOf(old.title), leafOf(now.title)];
    if (!was || !is) return was === is && from !== '';
    if (edits.some((edit) => edit.keepsBody && edit.removed.includes(was) && edit.added.includes(is))) return true;

    const [oldWords, newWords] = [wordsOf(was), wordsOf(is)];
    const dropped = oldWords.filter((word) => !newWords.includes(word));
    const gained = newWords.filter((word) => !oldWords.includes(word));
    if (Math.max(dropped.length, gained.length) * 2 < oldWords.length) return true;
    // The same words were swapped on another line too, as when a function is renamed.
    const swaps = ({ oldOnly, newOnly }: Edit) =>
      dropped.every((word) => oldOnly.has(word)) && gained.every((word) => newOnly.has(word));
    return edits.some((edit) => !edit.removed.includes(was) && swaps(edit));
  };
}

interface Edit {
  removed: string;
  added: string;
  oldOnly: Set<string>;
  newOnly: Set<string>;
  /** The next line is unchanged or barely changed, so a test declared here is still the same test. */
  keepsBody: boolean;
}

/** Pairs each removed line with the line that took its place. */
function editedLines(patch: string): Edit[] {
  const lines = linesOf(patch);
  const runs = lines
    .map(({ sign }) => sign)
    .join('')
    .matchAll(/(-+)(\++)/g);
  return [...runs].flatMap(({ index, 1: minus = '', 2: plus = '' }) => {
    const pairs = Array.from({ length: Math.min(minus.length, plus.length) }, (_, offset) => {
      const removed = lines[index + offset]?.text ?? '';
      const added = lines[index + minus.length + offset]?.text ?? '';
      const [old, now] = [wordsOf(removed), wordsOf(added)];
      const oldOnly = new Set(old.filter((word) => !now.includes(word)));
      return { removed, added, oldOnly, newOnly: new Set(now.filter((word) => !old.includes(word))), size: old.length };
    });
    return pairs.map(({ size: _size, ...pair }, offset) => {
      const next = pairs[offset + 1];
      return { ...pair, keepsBody: next ? next.oldOnly.size * 2 <= next.size : minus.length <= plus.length };
    });
  });
}
