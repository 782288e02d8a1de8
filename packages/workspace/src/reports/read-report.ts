import { readCargoOutput } from './cargo.ts';
import { readGoOutput } from './go.ts';
import { readJournal } from './journal.ts';
import { readJunit } from './junit.ts';
import { joinReports, unreadable, type Report } from './report.ts';
import { isTap, readTap } from './tap.ts';

/** Reads a JUnit XML or TAP file. */
export function readReportFile(content: string): Report {
  const text = content.trim();
  if (text === '') return unreadable('The report is empty.');
  if (text.startsWith('<')) return readJunit(text);
  return isTap(text) || /^(not )?ok\b/m.test(text)
    ? readTap(text)
    : unreadable('The report is neither JUnit XML nor TAP.');
}

/**
 * All that one run said about its tests. Null when it gave no result for each test.
 * @param filesSayAll The repository writes a report of its own, which the other sources would only repeat.
 */
export function readRun(
  { files, journals, output }: { files: string[]; journals: string[]; output: string },
  filesSayAll = true,
): Report | null {
  const reports = files.map(readReportFile);
  if (reports.length === 0 || !filesSayAll) {
    reports.push(
      ...[...journals.map(readJournal), readGoOutput(output), readCargoOutput(output)].filter((report) => !!report),
    );
  }
  if (reports.length > 0) return joinReports(reports);

  const xml = output.search(/^<testsuites?[\s>]|(?<=\?>)<testsuites?[\s>]/m);
  if (xml < 0) return isTap(output) ? joinReports([readTap(output)]) : null;
  const end = output.indexOf('>', output.lastIndexOf('</testsuite'));
  return joinReports([readJunit(output.slice(xml, output.includes('</testsuite') ? end + 1 : undefined))]);
}
