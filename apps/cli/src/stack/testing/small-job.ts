import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { byRole, edit, plan, search, startScriptedModel, inOrder, submit } from '@capstan/demo';

const FILES = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  'capstan.yml': 'checker: false\nreviewers: [correctness]\n',
  'greet.js': "export const greet = () => 'Helo';\n",
  'greet.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { greet } from './greet.js';

test('greets', () => assert.match(greet(), /^H/));
`,
};

/** A repository with one misspelt word. Gives a way to run git in it. */
export function createSmallRepository(path: string) {
  const env = { PATH: process.env.PATH };
  const settings = ['user.name=Test', 'user.email=test@example.com', 'safe.directory=*'].flatMap((each) => [
    '-c',
    each,
  ]);
  const git = (...args: string[]) => execFileSync('git', [...settings, ...args], { cwd: path, env, encoding: 'utf8' });
  mkdirSync(path, { recursive: true });
  for (const [name, content] of Object.entries(FILES)) writeFileSync(join(path, name), content);
  git('init', '--quiet', '--initial-branch=main');
  git('add', '.');
  git('commit', '--quiet', '--message=Greet');
  return git;
}

/** A model that finds and mends the word. Each reply waits for `gate`. */
export async function startMendingModel(gate: Promise<unknown> = Promise.resolve()) {
  const script = byRole({
    planner: plan(['greet.js']),
    coder: inOrder({ tools: [search('Helo')] }, submit({ summary: 'Mended it.' }, edit('greet.js', 'Helo', 'Hello'))),
  });
  const model = await startScriptedModel({ reply: (call) => gate.then(() => script(call)) });
  return { ...model, variables: { ANTHROPIC_API_KEY: 'dummy-key', ANTHROPIC_BASE_URL: model.url } };
}
