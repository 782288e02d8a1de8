import { expect, test } from 'vitest';
import { readComplaints } from '../reports/complaints.ts';
import { createBench } from './testing/bench.ts';

test('a check that fails on the base is excused for its old errors alone', async () => {
  const command = 'grep -rn TODO src; echo "Found $(grep -r TODO src | wc -l) errors in ${RANDOM}ms"; false';
  const old = '// TODO: round\nexports.a = 1;\n';
  const { judge } = await createBench({ 'src/a.js': old, 'src/b.js': '// TODO: b\n' }, { checks: [command] });
  const excused = { failures: [], inherited: [command] };
  expect(await judge({ 'src/a.js': `\n\n${old}`, 'src/b.js': '' })).toMatchObject(excused);
  expect(await judge({ 'src/a.js': null, 'src/moved.js': old })).toMatchObject(excused);

  const swapped = await judge({ 'src/b.js': '// TODO: new\n' });
  expect(swapped).toMatchObject({ failures: [{ gate: 'checks', name: command }], inherited: [] });
  expect(swapped.failures[0].detail).toMatch(/are new:\n\nsrc\/b.js:1:\/\/ TODO: new$/);
  expect((await judge({ 'src/a.js': old + old })).failures).toHaveLength(1);
});

test.each([
  ['tsc', "src/a.ts(3,5): error TS2322: Type 'string' is not assignable.\n\nFound 1 error in src/a.ts:3\n"],
  [
    'ESLint',
    "\nsrc/a.ts\n  1:1  warning  No console  no-console\n  3:5  error  'x' is unused  no-unused-vars\n\n✖ 2 problems (1 error, 1 warning)\n",
  ],
  ['Prettier', 'Checking formatting...\n[warn] src/a.ts\n[warn] Code style issues found in the above file.\n'],
  ['Ruff', 'F401 [*] `os` imported but unused\n --> src/a.ts:1:8\n  |\n1 | import error\n  |\nFound 1 error.\n'],
  [
    'Clippy',
    'warning: unused\n --> src/a.ts:1:1\n\nerror: no\n --> src/a.ts:2:1\n\nerror: could not compile `a` due to 1 previous error\n',
  ],
  ['gofmt', './src/a.ts\n'],
])("%s's layout gives one error, with its file", (_tool, output) => {
  const errors = readComplaints(output, (path) => path === 'src/a.ts').filter(({ isWarning }) => !isWarning);
  expect(errors.map(({ file }) => file)).toEqual(['src/a.ts']);
});
