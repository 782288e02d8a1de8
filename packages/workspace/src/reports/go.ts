import { joinTitles, type Report, type TestResult } from './report.ts';

const OUTCOMES = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' } as const;
const TEST_EVENT = /^(?:=== (?:RUN|CONT|NAME|PAUSE) +(\S+)|.*--- (PASS|FAIL|SKIP): (\S+) \()/;
const PACKAGE_END = /^(ok|FAIL|\?) *\t(\S+)\s*(.*)/;

/** Reads the output of `go test -v`. Null when the text is not that. */
export function readGoOutput(output: string): Report | null {
  const tests: TestResult[] = [];
  let open = new Map<string, { outcome?: TestResult['outcome']; lines: string[] }>();
  let lines: string[] = [];
  let packages = 0;
  for (const line of output.split('\n')) {
    const [, running, verdict, finished] = TEST_EVENT.exec(line) ?? [];
    const [, status, name, remark = ''] = PACKAGE_END.exec(line) ?? [];
    const title = running ?? finished;
    if (title) {
      const test = open.get(title) ?? { lines: [] };
      if (verdict === 'PASS' || verdict === 'FAIL' || verdict === 'SKIP') test.outcome = OUTCOMES[verdict];
      open.set(title, test);
      lines = test.lines;
    } else if (name) {
      packages += 1;
      // A test with no verdict was running when its process ended.
      const own = [...open].map(([test, seen]) =>
        resultOf(name, test, seen.outcome ?? 'failed', seen.lines.join('\n')),
      );
      const failed = own.filter(({ outcome }) => outcome === 'failed');
      if (status === 'FAIL' && failed.length === 0) tests.push(resultOf(name, '', 'failed', remark));
      const parents = new Set(failed.map((test) => test.title.replace(/\/?[^/]*$/, '')));
      for (const test of own) if (!parents.has(test.title)) tests.push(test);
      open = new Map();
      lines = [];
    } else if (!/^(PASS|FAIL|exit status \d+)$/.test(line)) lines.push(line.replace(/^ {4}/, ''));
  }
  return packages > 0 ? { tests, fault: null } : null;
}

function resultOf(packageName: string, title: string, outcome: TestResult['outcome'], message: string): TestResult {
  return {
    name: joinTitles([packageName, title]),
    file: null,
    title,
    outcome,
    message: outcome === 'failed' ? message : '',
  };
}
