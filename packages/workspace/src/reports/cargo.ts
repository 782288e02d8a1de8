import { joinTitles, type Report, type TestResult } from './report.ts';

const TARGET = /^ +(?:Running (?:unittests )?(\S+) \(.*\/([^/]+)-[0-9a-f]+\)|Doc-tests (\S+))$/;
const TEST = /^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)\b/;
const TOTALS = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored/;

/** Reads the output of `cargo test`. Null when the text is not that, or does not name every test. */
export function readCargoOutput(output: string): Report | null {
  const tests: TestResult[] = [];
  const failures = new Map<string, TestResult>();
  let target = '';
  let explained: TestResult | undefined;
  let unfinished = 0;
  let total: number | null = null;
  for (const line of output.split('\n')) {
    const [isTarget, path, binary, docs] = TARGET.exec(line) ?? [];
    const [, test, verdict] = TEST.exec(line) ?? [];
    const [isEnd, ...counts] = TOTALS.exec(line) ?? [];
    const [, heading] = /^---- (.+) stdout ----$/.exec(line) ?? [];
    if (isTarget) target = docs ?? (path?.startsWith('src/') ? (binary ?? '') : (path ?? ''));
    else if (/^running \d+ tests?$/.test(line)) [unfinished, total] = [unfinished + 1, total ?? 0];
    else if (isEnd) [unfinished, total] = [unfinished - 1, counts.reduce((sum, n) => sum + Number(n), total ?? 0)];
    else if (heading) explained = failures.get(heading);
    else if (line === 'failures:') explained = undefined;
    else if (explained) explained.message += line.startsWith('note: run with') ? '' : `${line}\n`;
    else if (test) {
      // A doc test is named after its line, which moves.
      const title = test.replace(/ \(line \d+\)/, '');
      const outcome = verdict === 'ok' ? 'passed' : verdict === 'FAILED' ? 'failed' : 'skipped';
      const result: TestResult = { name: joinTitles([target, title]), file: null, title, outcome, message: '' };
      if (outcome === 'failed') failures.set(test, result);
      tests.push(result);
    }
  }
  if (total === null) return null;
  if (unfinished > 0) return { tests, fault: 'A test binary ended before its tests had finished.' };
  return tests.length < total ? null : { tests, fault: null };
}
