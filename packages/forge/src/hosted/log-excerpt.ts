import { stripVTControlCharacters } from 'node:util';
import { clip } from '../text.ts';

const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/;
const FAILURE = /^\s*(not ok|FAIL|--- FAIL|E {2,}|[●✖✗×] |\d+\) )|Error\b[: ]|\berror(:|\[| TS)|Traceback|panic(ked|:)/;
const LINES = { before: 2, after: 14, last: 5 };

/** The lines of a log that say what failed, within `limit` characters. Each gap is marked. */
export function failingPart(log: string, limit: number): string {
  const lines = failedStep(log.split(/\r?\n/).map((line) => line.replace(TIMESTAMP, '')))
    .map((line) => clip(stripVTControlCharacters(line).trimEnd(), 400))
    .filter((line) => line && !/^(##\[|::)(end)?group/.test(line));

  const upTo = (from: number, count: number) => Array.from({ length: count }, (_, i) => from + i);
  const failures = lines.flatMap((line, i) => (FAILURE.test(line) ? [i] : [])).slice(0, 100);
  const wanted = [
    ...upTo(lines.length - LINES.last, LINES.last),
    ...failures.flatMap((i) => upTo(i - LINES.before, LINES.before + 1 + LINES.after)),
    ...upTo(0, lines.length).reverse(),
  ];
  let length = 0;
  const kept = [...new Set(wanted)]
    .filter((i) => i >= 0 && i < lines.length && (length += (lines[i]?.length ?? 0) + 3) <= limit)
    .sort((a, b) => a - b);
  return kept.map((i, n) => `${i === (kept[n - 1] ?? -1) + 1 ? '' : '…\n'}${lines[i]}`).join('\n');
}

/** An Actions log has set-up before the step that failed, and clean-up after it. */
function failedStep(lines: string[]): string[] {
  const error = lines.findIndex((line) => line.startsWith('##[error]'));
  if (error < 0) return lines;
  const start = lines.findLastIndex((line, i) => i < error && line.startsWith('##[group]Run '));
  const end = lines.findIndex((line, i) => i > error && /^(##\[group\]Run |Post job cleanup)/.test(line));
  return lines.slice(Math.max(start, 0), end < 0 ? undefined : end);
}
