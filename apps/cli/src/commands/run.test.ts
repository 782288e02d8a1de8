import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { newOperator } from '../stack/testing/operator.ts';
import { createSmallRepository, startMendingModel } from '../stack/testing/small-job.ts';

test('`run` asks for a key, then reports as it goes and ends with the branch and its description', async () => {
  const { folder, run, json } = await newOperator();
  const git = createSmallRepository(join(folder, 'greeter'));
  const words = ['run', 'Spell hello right', '--repo', 'greeter'];
  expect(await run(words)).toMatchObject({ code: 1, stderr: expect.stringMatching(/no API key.*ANTHROPIC_API_KEY/) });

  const model = await startMendingModel();
  onTestFinished(() => model.close());
  const { code, stdout, stderr } = await run(words, model.variables);
  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(/^Ticket 1: (code|gates|code review), round 1, \$\d/m);
  const branch = /^Branch +(capstan\/\S+)$/m.exec(stdout)![1];
  expect(git('show', `${branch}:greet.js`)).toContain('Hello');
  expect(stdout).toContain('Mended it.');
  expect(await json(['repo', 'check', 'greeter'])).toMatchObject({ ok: true, tests: { passed: 1, failed: 0 } });

  writeFileSync(join(folder, 'greeter/capstan.yml'), 'setup: echo no; echo registry; false');
  git('add', 'capstan.yml');
  git('commit', '-m', 'Break the set-up');
  const broken = await run(['repo', 'check', 'greeter']);
  expect(broken).toMatchObject({ code: 1, stdout: expect.stringMatching(/^Set-up +echo no[^]*^no\nregistry$/m) });
});
