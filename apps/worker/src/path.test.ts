import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { blocker, plan, review, run, inOrder, submit } from '@capstan/demo';
import { gitIn, temporaryFolder } from '@capstan/workspace/testing/project';
import { describe, expect, test } from 'vitest';
import { makeRepository, startRig } from './testing/rig.ts';
import { cart, CHECKER_FILE, codes, RIGHT, SHOP, shopScript, UNCONFIGURED_SHOP } from './testing/shop.ts';

test('a ticket reaches a pull request after a failed test and a review finding', async () => {
  const rig = await startRig({
    reply: shopScript({
      coder: ({ round }) => codes([cart('price - discount + 1'), RIGHT, `// In cents.\n${RIGHT}`][round - 1]),
      'code-reviewer': ({ round, lens }) =>
        round === 2 && lens === 'correctness' ? review(blocker('Name the unit.')) : review(),
    }),
  });
  const repository = makeRepository(UNCONFIGURED_SHOP);
  writeFileSync(join(repository, 'README.md'), 'Unsaved work\n');
  const trunk = gitIn(repository, 'rev-parse', 'trunk');

  const ticket = await rig.run(repository, { settings: { lane: 'full' } });

  expect(ticket.status).toBe('pr_open');
  expect(gitIn(repository, 'log', '--format=%s', `trunk..${ticket.branch}`)).toBe('Take the discount once');
  expect(gitIn(repository, 'diff', '--name-only', 'trunk', ticket.branch).split('\n')).toEqual([
    'src/cart.js',
    CHECKER_FILE,
  ]);
  expect([gitIn(repository, 'rev-parse', 'HEAD'), gitIn(repository, 'status', '--short')]).toEqual([
    trunk,
    'M README.md',
  ]);
  expect(ticket.description).toContain('Take the discount once.');

  const [, second, third] = rig.prompts('coder').map(({ text }) => text);
  expect(second).toMatch(/no discount[^]*11[^]*10/);
  expect(third).toContain('Name the unit.');
  expect(rig.prompts('code-reviewer').map(({ round }) => round)).toEqual([2, 2, 3, 3]);
  expect((await rig.events(ticket, 'tests_run')).map((run) => run.failing_tests.length)).toEqual([3, 0, 0]);
  expect(ticket.spentUsd.toNumber()).toBeCloseTo(rig.model.spent(), 9);
  expect(ticket.heldUsd.toNumber()).toBe(0);
});

test('round 15 starts as empty as round 2, and each continue buys three rounds', async () => {
  const rig = await startRig({
    reply: shopScript({
      designer: (call) =>
        inOrder(
          { text: `Musing-${call.round}.`, tools: [run('echo tool-$((6 * 7))-output')] },
          plan(['src/cart.js']),
        )(call),
      'design-reviewer': ({ round }) => ({ text: `Musing-${round}.`, ...review(blocker(`Doubt number ${round}.`)) }),
    }),
  });
  let ticket = await rig.run(makeRepository(SHOP), { settings: { lane: 'full' } });
  for (const rounds of [3, 6, 9, 12, 15]) {
    expect(rig.prompts('designer')).toHaveLength(rounds);
    expect(ticket.state.escalation).toMatchObject({
      reason: 'design_streak',
      findings: [{ claim: `Doubt number ${rounds}.` }],
    });
    if (rounds < 15) ticket = await rig.resolve(ticket, 'continue');
  }

  const [second, last] = [1, 14].map((i) => rig.prompts('designer')[i].text);
  expect(Math.abs(last.length / second.length - 1)).toBeLessThan(0.01);
  expect(rig.model.calls.some(({ text }) => text.includes('tool-42-output'))).toBe(true);
  expect(last).not.toMatch(/Musing|tool-42-output|Doubt number 13/);
});

test('a reviewer that answers in prose is dispatched again, and never counts as a pass', async () => {
  let mute = true;
  const rig = await startRig({
    reply: shopScript({
      'code-reviewer': ({ lens }) => (mute && lens === 'simplicity' ? { text: 'Looks good to me!' } : review()),
    }),
  });
  const waiting = await rig.run(makeRepository(SHOP));
  expect(waiting.state.escalation.reason).toBe('invalid_output');
  expect(rig.prompts('code-reviewer').map(({ lens }) => lens)).toEqual([
    'correctness',
    'simplicity',
    'simplicity',
    'simplicity',
  ]);

  mute = false;
  expect((await rig.resolve(waiting, 'retry')).state).toMatchObject({ status: 'pr_open', authorTurns: 2 });
});

test('a small budget is mostly used and never passed, and the ticket finishes once it is raised', async () => {
  const script = shopScript();
  const rig = await startRig({
    reply: async (call) => ({ ...(await script(call)), outputTokens: 16_000 }),
    bytesPerToken: 1,
  });
  const waiting = await rig.run(makeRepository(SHOP), { settings: { budget: 0.5, lane: 'full' } });
  expect(waiting.state.escalation.reason).toBe('budget');
  expect(rig.model.spent()).toBeGreaterThan(0.4);
  expect(rig.model.spent()).toBeLessThanOrEqual(0.5);

  const done = await rig.resolve(waiting, 'raise_budget', { budgetUsd: 5 });
  expect(done.status).toBe('pr_open');
  expect(done.spentUsd.toNumber()).toBeCloseTo(rig.model.spent(), 9);
});

test('a coder that runs out of calls keeps its work for the next turn', async () => {
  let retried = false;
  const busy = ({ repliesSoFar }) => ({
    tools: [['write', { path: 'src/cart.js', content: `// ${repliesSoFar}\n${RIGHT}` }]],
  });
  const rig = await startRig({
    reply: shopScript({ coder: (call) => (retried ? submit({ summary: 'Done.' }) : busy(call)) }),
  });
  const repository = makeRepository(SHOP);
  const waiting = await rig.run(repository, { settings: { caps: { turnCalls: 4 } } });
  expect(waiting.state.escalation.reason).toBe('no_progress');

  retried = true;
  const { branch } = await rig.resolve(waiting, 'retry');
  expect(gitIn(repository, 'show', `${branch}:src/cart.js`)).toContain('// 3');
});

test('a refused key parks every ticket behind one inbox item, and a 429 costs no round', async () => {
  const script = shopScript();
  const errors = [401];
  const rig = await startRig({
    reply: (call) =>
      errors[0] === 401
        ? { status: 401 }
        : errors.length > 0
          ? { status: errors.shift(), retryAfter: 0 }
          : script(call),
  });
  const repository = makeRepository(SHOP);
  const [first, second] = await Promise.all([rig.run(repository), rig.run(repository)]);
  expect([first.state.escalation.reason, first.escalationId, first.spentUsd.toNumber()]).toEqual([
    'provider',
    second.escalationId,
    0,
  ]);

  errors.splice(0, 1, 429, 529);
  expect((await rig.resolve(first, 'retry')).state).toMatchObject({ status: 'pr_open', authorTurns: 2 });
  expect((await rig.settled(second.id)).status).toBe('pr_open');
});

describe('bad input is named before any spend', () => {
  test('in a repository', async () => {
    const rig = await startRig({ reply: shopScript() });
    const empty = temporaryFolder();
    gitIn(empty, 'init', '-q');
    const cases = [
      [join(empty, 'nowhere'), {}, /nowhere/],
      [empty, {}, /empty|no commits/],
      [makeRepository({ ...SHOP, 'capstan.yml': 'tset: npm test\n' }), {}, /tset/],
      [
        makeRepository({ ...SHOP, 'capstan.yml': 'setup: echo the registry is down; exit 1\n' }),
        {},
        /registry is down/,
      ],
      [makeRepository(SHOP), { baseBranch: '--upload-pack=x' }, /upload-pack/],
      [makeRepository(SHOP), { settings: { model: 'claude-unheard-of' } }, /claude-unheard-of has no price/],
    ];
    for (const [address, fields, cause] of cases) {
      const { state } = await rig.run(address, fields);
      expect(state.escalation).toMatchObject({ reason: 'setup', detail: expect.stringMatching(cause) });
    }
    expect(rig.model.calls).toEqual([]);
  });

  test('with no key', async () => {
    const rig = await startRig({ reply: shopScript(), env: { ANTHROPIC_API_KEY: '' } });
    const { state } = await rig.run(makeRepository(SHOP));
    expect(state.escalation).toMatchObject({
      reason: 'provider',
      summary: expect.stringContaining('ANTHROPIC_API_KEY'),
    });
  });
});
