import type { TestCounts } from '@capstan/core';

export interface TestResult {
  /** Unique within a run, and the same in the next. */
  name: string;
  file: string | null;
  /** The test's name within its file. Empty when the result is the whole file's. */
  title: string;
  outcome: keyof TestCounts;
  message: string;
  line?: number;
}

export interface Report {
  tests: TestResult[];
  /** Why the report cannot be taken as complete, as a sentence. */
  fault: string | null;
}

export const unreadable = (fault: string): Report => ({ tests: [], fault });

export function joinReports(reports: Report[]): Report {
  const times = new Map<string, number>();
  const tests = reports
    .flatMap((report) => report.tests)
    .map((test) => {
      const time = (times.get(test.name) ?? 0) + 1;
      times.set(test.name, time);
      return time === 1 ? test : { ...test, name: `${test.name} (${time})` };
    });
  return { tests, fault: reports.find(({ fault }) => fault)?.fault ?? null };
}

export function countTests(tests: Pick<TestResult, 'outcome'>[]): TestCounts {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { outcome } of tests) counts[outcome] += 1;
  return counts;
}

export const joinTitles = (titles: (string | null | undefined)[], joint = ' > '): string =>
  titles.filter(Boolean).join(joint);

/** A test's own title, without those of the suites or the class around it. */
export const leafOf = (title: string): string =>
  title
    .split(/ > |::/)
    .at(-1)
    ?.replace(/^\w+\.(?=test)/, '') ?? '';
