import { expect, test } from 'vitest';
import { filesOfPatch, linesBetween } from './lines.ts';
import { placeFindings } from './place-findings.ts';

const PATCH = `diff --git a/src/a b.js b/src/a b.js
index 1111111..2222222 100644
--- a/src/a b.js\t
+++ b/src/a b.js\t
@@ -10,3 +10,3 @@ function total() {
 one
--- two
+++ 2
 three
\\ No newline at end of file
diff --git "a/\\344\\270\\255.md" "b/\\344\\270\\255.md"
deleted file mode 100644
index 1111111..0000000
--- "a/\\344\\270\\255.md"
+++ /dev/null
@@ -1 +0,0 @@
-gone
diff --git a/old.js b/new.js
similarity index 100%
rename from old.js
rename to new.js
diff --git a/logo.png b/logo.png
index 1111111..2222222 100644
Binary files a/logo.png and b/logo.png differ
`;

test('a patch gives each file with its status and numbered lines', () => {
  expect(filesOfPatch(PATCH)).toEqual([
    {
      path: 'src/a b.js',
      status: 'modified',
      lines: [
        { kind: 'gap', text: '' },
        { kind: 'same', text: 'one', before: 10, after: 10 },
        { kind: 'removed', text: '-- two', before: 11 },
        { kind: 'added', text: '++ 2', after: 11 },
        { kind: 'same', text: 'three', before: 12, after: 12 },
      ],
    },
    { path: '中.md', status: 'deleted', lines: [{ kind: 'removed', text: 'gone', before: 1 }] },
    { path: 'new.js', from: 'old.js', status: 'modified', lines: [] },
    { path: 'logo.png', status: 'binary', lines: [] },
  ]);
  expect(filesOfPatch('')).toEqual([]);
});

test('a change to a design marks the words that differ', () => {
  const changed = linesBetween('# Plan\nRound half up.', '# Plan\nRound half down.').flatMap(({ kind, words = [] }) =>
    words.filter((word) => word.changed).map(({ text }) => `${kind} ${text}`),
  );
  expect(changed).toEqual(['removed up', 'added down']);
  expect(linesBetween('same', 'same')).toEqual([]);
});

test('a finding goes to its line, else to its file, else above the diff', () => {
  const at = (...locations: string[]) => locations.map((location) => ({ location }));
  const onLine = at('src/a b.js:11', './src/a b.js:11-12', '`src/a b.js:11:4`', 'src/a b.js#L11');
  const onFile = at('src/a b.js', 'src/a b.js:99');
  const other = at('the whole change', 'src/other.js:11', '');

  const { byPath, elsewhere } = placeFindings(filesOfPatch(PATCH), [...onLine, ...onFile, ...other]);

  expect([...byPath]).toEqual([['src/a b.js', { atLine: new Map([[11, onLine]]), atFile: onFile }]]);
  expect(elsewhere).toEqual(other);
});
