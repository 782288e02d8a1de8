/** One thing that a linter, a formatter or a compiler objects to. */
export interface Complaint {
  /** As it was printed, with the file that it stood under. */
  text: string;
  file: string | null;
  isWarning: boolean;
}

/** Rust, Ruff and oxlint give the place on a line of its own, below the message. */
const PLACE_BELOW = /\n[ \t]*(?:-->|,-\[|╭─\[)/g;
const QUOTED_SOURCE = /^\s*>?\s*\d*\s*[|│·]|^\d+ |^[+-]/;
const PROGRESS =
  /^\s*([>$✓✔]|(ok|checking|checked|linting|compiling|processing|skipped|skipping|passed|at)\b)|\bnote:/i;
const TALLY = /\b\d+ (previous )?(errors?|problems?|warnings?|issues?)\b|^\s*\d+ +\S+:\d+$|^Errors +Files$/i;
const ERROR = /\berror\b|^\s*\d+:/i;
const WARNING = /(^|[\s[])warning\b|^\s*[!⚠] /i;
const LINE_LIMIT = 1000;

/** The lines of a check's output that report an error, or that name one of the repository's files. */
export function readComplaints(output: string, isFile: (path: string) => boolean): Complaint[] {
  const lines = output.replace(PLACE_BELOW, ' ').split('\n');
  const complaints: Complaint[] = [];
  let heading: string | null = null;
  for (const [index, whole] of lines.entries()) {
    const line = whole.slice(0, LINE_LIMIT).trimEnd();
    if (!/^\s/.test(line)) heading = null;
    if (isFile(line) && /^\s+\d/.test(lines[index + 1] ?? '')) heading = line;
    if (line === heading || [QUOTED_SOURCE, PROGRESS, TALLY].some((pattern) => pattern.test(line))) continue;

    const text = heading ? `${heading} ${line.trim()}` : line.trim();
    const words = text.split(/[\s:,()[\]'"]+/).map((word) => word.replace(/^\.\//, ''));
    const file = words.find((word) => /[./]/.test(word) && isFile(word)) ?? null;
    if (file || ERROR.test(line)) complaints.push({ text, file, isWarning: WARNING.test(line) });
  }
  return complaints;
}

/** What stays the same when code moves within its file, or the check is run again. */
export const gistOf = (text: string): string =>
  text
    .replace(/\/tmp\/\S+|\S+\.log\b/g, '')
    .replace(/\b\d+(\.\d+)?(m?s)?\b/g, '0')
    .replace(/\s+/g, ' ');
