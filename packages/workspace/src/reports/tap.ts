import { joinTitles, type Report, type TestResult } from './report.ts';

const POINT = /^( *)(not )?ok(?![\w:])(?!\t| +\t) *\d* *-? *(.*)$/;
const PLAN = /^1\.\.(\d+)\b/;
const DIRECTIVE = /(?:^|[^\\])# *(skip|todo)/i;

export const isTap = (text: string): boolean => /^(TAP version \d|1\.\.\d+ *(#.*)?\r?$)/m.test(text);

interface Point {
  indent: number;
  titles: string[];
  outcome: TestResult['outcome'];
  notes: string[];
  hasSubtests: boolean;
  subtestFailed: boolean;
}

/** Reads one stream or several in a row, with any other output between their lines. */
export function readTap(text: string): Report {
  const points: Point[] = [];
  let planned: number | null = null;
  let bailOut: string | null = null;
  let inYaml = false;
  for (const line of text.split(/\r\n?|\n/)) {
    const last = points.at(-1);
    const point = POINT.exec(line);
    if (inYaml && last && (line.trim() === '' || line.startsWith(' '.repeat(last.indent + 1)))) {
      const note = line.slice(last.indent + 2);
      inYaml = note.trimEnd() !== '...';
      if (inYaml) last.notes.push(note);
      continue;
    }
    inYaml = /^ +--- *$/.test(line);
    if (point) points.push(pointOf(point, points));
    else if (PLAN.test(line)) planned = (planned ?? 0) + Number(PLAN.exec(line)?.[1]);
    else if (/^ *Bail out!/.test(line)) bailOut ??= line.trim();
    else if (/^ *#(?! Subtest| (tests|suites|pass|fail|cancelled|skipped|todo|duration_ms) +\d)/.test(line)) {
      last?.notes.push(line.replace(/^ *# ?/, ''));
    }
  }
  const ran = points.filter(({ indent }) => indent === 0).length;
  return { tests: points.filter(isOwnResult).map(resultOf), fault: faultOf(planned, ran, bailOut) };
}

function pointOf([, spaces = '', failed, rest = '']: RegExpExecArray, earlier: Point[]): Point {
  const title = rest
    .replace(/(^|\s)#.*$/, '')
    .replaceAll('\\#', '#')
    .trim();
  const indent = spaces.length;
  // Subtests come before the test that holds them.
  const subtests = earlier.slice(earlier.findLastIndex((point) => point.indent <= indent) + 1);
  for (const subtest of subtests) subtest.titles.unshift(title);
  return {
    indent,
    titles: [title || 'unnamed test'],
    outcome: DIRECTIVE.test(rest) ? 'skipped' : failed ? 'failed' : 'passed',
    notes: [],
    hasSubtests: subtests.length > 0,
    subtestFailed: subtests.some(({ outcome }) => outcome === 'failed'),
  };
}

const isOwnResult = ({ hasSubtests, subtestFailed, outcome }: Point) =>
  !hasSubtests || (outcome === 'failed' && !subtestFailed);

function resultOf({ titles, outcome, notes }: Point): TestResult {
  const title = joinTitles(titles);
  const message = outcome === 'failed' ? notes.filter((note) => !note.startsWith('duration_ms:')).join('\n') : '';
  return { name: title, file: null, title, outcome, message };
}

function faultOf(planned: number | null, ran: number, bailOut: string | null): string | null {
  if (bailOut) return `The TAP report stops early: ${bailOut}`;
  if (planned === null) return 'The TAP report has no plan line (1..N), so it may be cut short.';
  return planned === ran ? null : `The TAP report plans ${planned} tests and holds ${ran}.`;
}
