import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { submissionSchemas, type Role } from '@capstan/core';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import type { ScriptedCall } from '../model/script.ts';
import { createSampleRepository } from '../sample/repository.ts';
import { CURRENCY_TICKET, DISCOUNT_TICKET, SHIPPING_TICKET } from '../tickets.ts';
import { unpacedDemoScript } from './demo-script.ts';

const block = (name: string, body: string) => `<${name}>\n${body}\n</${name}>\n`;

function newFolder() {
  const parent = mkdtempSync(join(tmpdir(), 'capstan-demo-'));
  onTestFinished(() => rmSync(parent, { recursive: true, force: true }));
  return join(parent, 'shop');
}

/** Plays turns on the sample repository, carrying out only their writes. */
async function stage(title: string) {
  const folder = newFolder();
  await createSampleRepository(folder);
  const inShop = execa({ cwd: folder, reject: false, extendEnv: false, env: { PATH: process.env.PATH } });
  return {
    play: async (role: Role, blocks = '', asker: Partial<ScriptedCall> = {}) => {
      for (let repliesSoFar = 0; ; repliesSoFar++) {
        const call = {
          role,
          round: 1,
          lens: null,
          repliesSoFar,
          text: block('ticket', `# ${title}`) + blocks,
          ...asker,
        };
        for (const [name, input] of (await unpacedDemoScript(call as ScriptedCall)).tools ?? []) {
          const { path, content } = input as { path: string; content: string };
          if (name === 'write') writeFileSync(join(folder, path), content);
          if (name === 'submit') return submissionSchemas[role].parse(input);
        }
      }
    },
    failing: async () => (await inShop`node --test --test-reporter=tap`).stdout.match(/(?<=^not ok \d+ - ).*/gm) ?? [],
    diff: async () => block('diff', (await inShop`git grep --untracked -h . src`).stdout),
  };
}

test('every worker builds the same commit, even at once in one folder', async () => {
  const folder = newFolder();
  const commits = await Promise.all([folder, folder, newFolder()].map(createSampleRepository));
  expect(new Set(commits).size).toBe(1);
});

test('discount codes fail a test, then a review, then pass', async () => {
  const { play, failing, diff } = await stage(DISCOUNT_TICKET.title);
  const review = async () => play('code-reviewer', await diff(), { lens: 'correctness' });
  await play('checker');
  await play('coder');
  expect(await failing()).toEqual(['FIVEOFF on goods of $3 leaves the shipping to pay']);
  await play('coder', block('failures', 'FIVEOFF'));
  expect(await failing()).toEqual([]);
  expect(await review()).toMatchObject({ findings: [{ blocking: true }] });
  await play('coder', block('blockers', '<finding id="C1">'));
  expect(await failing()).toEqual([]);
  expect(await review()).toEqual({ findings: [] });
});

test('currencies meet a new objection each round, and work once accepted', async () => {
  const { play, failing } = await stage(CURRENCY_TICKET.title);
  const reviews = await Promise.all(
    [1, 2, 3, 4, 5, 6].map((round) => play('design-reviewer', '', { round, lens: 'correctness' })),
  );
  expect(new Set(reviews.map((review) => JSON.stringify(review))).size).toBe(6);
  await play('checker');
  expect(await failing()).toHaveLength(1);
  await play('coder');
  expect(await failing()).toEqual([]);
});

test.each([
  [0, 'goods >= FREE'],
  [1, 'goods > FREE'],
])('shipping follows reading %i', async (reading, code) => {
  const { play, failing, diff } = await stage(SHIPPING_TICKET.title);
  const plan = submissionSchemas.planner.parse(await play('planner'));
  const answered = block('amendments', `Answer: ${plan.questions?.[0]?.readings[reading]}`);
  expect(await play('planner', answered)).not.toHaveProperty('questions');
  await play('checker', answered);
  await play('coder', answered);
  expect(await failing()).toEqual([]);
  expect(await diff()).toContain(code);
});

test('any other ticket is told that the model is a script', async () => {
  const { play } = await stage('Rewrite it in Rust');
  expect(await play('planner')).toMatchObject({ noChange: expect.stringContaining('is a script') });
});
