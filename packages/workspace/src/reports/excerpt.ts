const TROUBLE = /error|fail|panic|exception|traceback|fatal|not ok|cannot|not found|undefined|expected|✖|✗/i;
/** A passing test may well be called "fails when…". */
const PASSING = /[✔✓]|^\s*(ok|--- PASS:|PASS) |\.\.\. ok$| PASSED\b/;
const NOISE =
  /^\s*at .*(node_modules\/|\(<anonymous>\)$)|\bnode:(internal\/|async_hooks:)|^\s*at (org\.junit|java\.base|org\.apache\.maven)\b|^npm (error|ERR!|notice|warn)/;
const LINE_LIMIT = 500;

/** Keeps the start and the end of a text. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  return `${text.slice(0, half)} [… ${text.length - 2 * half} characters cut …] ${text.slice(-half)}`.toWellFormed();
}

/** Drops the stack frames of runners and libraries, which a coder cannot act on. */
export const withoutNoise = (text: string): string =>
  text
    .split('\n')
    .map((line) => clip(line, LINE_LIMIT))
    .filter((line) => !NOISE.test(line))
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();

/** The useful part of a command's output: its first signs of trouble, with their context, and its end. */
export function excerpt(output: string, limit = 6000): string {
  const text = withoutNoise(output);
  if (text.length <= limit) return text;
  const tailStart = text.indexOf('\n', text.length - limit / 3) + 1;
  const lines = text.slice(0, tailStart).split('\n');
  let kept = '';
  let next = 0;
  for (const [index, line] of lines.entries()) {
    if (kept.length > (limit * 2) / 3) break;
    if (!TROUBLE.test(line) || PASSING.test(line)) continue;
    const from = Math.max(next, index - 2);
    if (from > next) kept += '[…]\n';
    next = index + 7;
    for (const near of lines.slice(from, next)) kept += `${near}\n`;
  }
  return clip(`${kept}[…]\n${text.slice(tailStart)}`, limit);
}
