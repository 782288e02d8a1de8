import { describe, expect, test } from 'vitest';
import { readReportFile, readRun } from './read-report.ts';

const outcomes = (report) => report.tests.map(({ name, outcome }) => `${outcome} ${name}`);
const fromOutput = (output: string) => readRun({ files: [], journals: [], output });

const JUNIT = `<?xml version="1.0"?>
<testsuites>
  <testsuite name="cart">
    <testcase classname="cart.Totals" name="adds &amp; rounds"/>
    <testcase classname="cart.Totals" name="007"><failure message="1 &lt; 2"><![CDATA[at a <b>]]></failure></testcase>
    <testsuite name="inner"><testcase name="crashes"><error/></testcase><testcase name="later"><skipped/></testcase></testsuite>
  </testsuite>
</testsuites>`;

const TAP = `TAP version 14
# Subtest: cart
    ok 1 - adds
    not ok 2 - rounds
      ---
      expected: 2
      output: |
        ok 9 - not a test
      ...
    1..2
not ok 1 - cart
ok 2 - later # SKIP no database
not ok 3 - some day # TODO
ok 4 - issue \\# skip
1..4
`;

describe('JUnit XML', () => {
  test('gives each test with its message', () => {
    const report = readReportFile(JUNIT);
    expect(outcomes(report)).toEqual([
      'passed cart.Totals > adds & rounds',
      'failed cart.Totals > 007',
      'failed cart > inner > crashes',
      'skipped cart > inner > later',
    ]);
    expect(report).toMatchObject({ fault: null, tests: { 1: { message: '1 < 2\nat a <b>' } } });
  });

  test('is found among other output', () => {
    expect(fromOutput(`> npm test\n${JUNIT}\nDone.`)).toEqual(readReportFile(JUNIT));
  });

  test('keeps tests of one name apart', () => {
    const file = '<testsuite><testcase name="a"/></testsuite>';
    expect(outcomes(readRun({ files: [file, file], journals: [], output: '' }))).toEqual(['passed a', 'passed a (2)']);
  });
});

describe('TAP', () => {
  test('gives subtests, directives and diagnostics', () => {
    const report = readReportFile(TAP);
    expect(outcomes(report)).toEqual([
      'passed cart > adds',
      'failed cart > rounds',
      'skipped later',
      'skipped some day',
      'passed issue # skip',
    ]);
    expect(report.fault).toBeNull();
    expect(report.tests[1].message).toContain('expected: 2');
  });

  test('may hold several streams', () => {
    expect(fromOutput('1..1\nok 1 a\n> next\nok 1 b\n1..1\n')).toMatchObject({ fault: null, tests: { length: 2 } });
  });
});

test.each([JUNIT, TAP])('a byte order mark and Windows line ends change nothing: %#', (text) => {
  expect(readReportFile(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(readReportFile(text));
});

test.each([
  ['', 'is empty'],
  ['All good!', 'neither JUnit XML nor TAP'],
  [JUNIT.slice(0, 150), 'malformed'],
  ['<html></html>', 'not JUnit'],
  ['<testsuite failures="1"><testcase name="a"/></testsuite>', 'failures that it does not list'],
  ['1..3\nok 1\n', 'plans 3 tests and holds 1'],
  ['ok 1\n', 'no plan'],
  ['1..1\nok 1\nBail out! No database', 'No database'],
])('a broken report has a fault: %#', (text, fault) => {
  expect(readReportFile(text).fault).toContain(fault);
});

test("Go's output gives subtests, panics and packages that do not build", () => {
  const report = fromOutput(`=== RUN   TestSum
=== RUN   TestSum/negative
    sum_test.go:9: got 1, want -1
=== RUN   TestSum/zero
--- FAIL: TestSum (0.00s)
    --- FAIL: TestSum/negative (0.00s)
    --- PASS: TestSum/zero (0.00s)
=== RUN   TestExit
panic: unexpected call to os.Exit(0) during test
FAIL\tshop/sum\t0.002s
FAIL\tshop/cart [build failed]
?   \tshop/cmd\t[no test files]
`);
  expect(outcomes(report)).toEqual([
    'failed shop/sum > TestSum/negative',
    'passed shop/sum > TestSum/zero',
    'failed shop/sum > TestExit',
    'failed shop/cart',
  ]);
  expect(report.tests[0].message).toBe('sum_test.go:9: got 1, want -1');
});

test("Cargo's output gives names that do not move, and shows a binary that stopped early", () => {
  const output = `     Running unittests src/lib.rs (target/debug/deps/shop-0a1b2c)
running 2 tests
test tests::adds ... FAILED
test tests::later ... ignored, slow

failures:

---- tests::adds stdout ----
  left: 1

failures:
    tests::adds

test result: FAILED. 0 passed; 1 failed; 1 ignored; 0 measured
   Doc-tests shop
running 1 test
test src/lib.rs - add (line 3) ... ok
test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured
`;
  const report = fromOutput(output);
  expect(outcomes(report)).toEqual([
    'failed shop > tests::adds',
    'skipped shop > tests::later',
    'passed shop > src/lib.rs - add',
  ]);
  expect(report.tests[0].message.trim()).toBe('left: 1');
  expect(fromOutput(`${output}running 3 tests\n`).fault).toContain('ended before');
});

test('ordinary output is no report', () => {
  expect(fromOutput('ok\nall 3 checks passed\n')).toBeNull();
});
