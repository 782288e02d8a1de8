import { expect, test } from 'vitest';
import { createProject, sh } from '../testing/project.ts';

test('named pipes that a command leaves do not block git on the host', async () => {
  const { base, mirror, checkout } = await createProject({ 'src/a': '1' });
  const opened = await checkout();
  const { exitCode } = await sh(
    opened,
    `set -e; echo 2 > src/a; mkdir -p nested/.git linked /tmp/git
    echo 'gitdir: ../../session/tmp/git' > linked/.git
    mkfifo .gitignore src/.gitattributes nested/.git/HEAD /tmp/git/HEAD; chmod 555 src`,
  );
  expect(exitCode).toBe(0);
  const commit = await opened.commit({ parents: [base], message: 'Change' });
  expect(await mirror.diff(base, commit)).toMatchObject([{ path: 'src/a' }]);
});
