import { edit, plan, run, inOrder, submit, write } from '@capstan/demo';
import { gitIn } from '@capstan/workspace/testing/project';
import { describe, expect, test } from 'vitest';
import { makeRepository, startRig } from './testing/rig.ts';
import {
  cart,
  CHECKER_FILE,
  checks,
  codes,
  RIGHT,
  SHOP,
  shopScript,
  totalTest,
  UNCONFIGURED_SHOP,
} from './testing/shop.ts';

const WRONG = cart('price - discount * 3');
const concerns = ({ state }) => state.escalation?.concerns?.map(({ kind }) => kind);

describe('run until done', () => {
  test('fresh candidates are blind to the failed attempts, and the one that passes is chosen', async () => {
    const rig = await startRig({
      reply: shopScript({ coder: ({ lens }) => codes(lens === 'candidate-2' ? RIGHT : WRONG) }),
    });
    const repository = makeRepository(SHOP);
    const ticket = await rig.run(repository);

    expect(rig.prompts('coder').map(({ round, lens }) => `${round} ${lens}`)).toEqual([
      '1 null',
      '2 null',
      '3 candidate-1',
      '3 candidate-2',
    ]);
    for (const { text } of rig.prompts('coder').slice(2)) expect(text).not.toMatch(/discount \* 3|acceptance/);
    expect(`${gitIn(repository, 'show', `${ticket.branch}:src/cart.js`)}\n`).toBe(RIGHT);
  });

  test('when none passes it gives up with the failures, and pays no reviewer', async () => {
    const rig = await startRig({ reply: shopScript({ coder: codes(WRONG) }) });
    const repository = makeRepository(SHOP);
    const { state } = await rig.run(repository);
    expect(state.escalation).toMatchObject({
      reason: 'tests_failing',
      failures: [{ name: expect.stringContaining('discount once') }],
    });
    expect([rig.prompts('code-reviewer'), gitIn(repository, 'branch', '--list', 'capstan/*')]).toEqual([[], '']);
  });

  test('a failure on the base is blamed only on a ticket that is to mend it', async () => {
    const repository = makeRepository({ ...SHOP, 'test/old.test.js': totalTest('long broken', '1', 2) });
    let mends = [];
    const rig = await startRig({ reply: shopScript({ planner: () => plan(['src/cart.js'], { mends }) }) });
    const bystander = await rig.run(repository);
    expect([bystander.status, bystander.description]).toEqual(['pr_open', expect.stringContaining('long broken')]);

    mends = bystander.state.base.failing;
    expect((await rig.run(repository)).state.escalation.reason).toBe('tests_failing');
  });
});

describe('the checker', () => {
  test('sees neither the design nor any candidate, and may be of another family', async () => {
    const snoop = { tools: [run('git cat-file --batch-all-objects --batch; cat src/cart.js')] };
    let coded;
    const hasCoded = new Promise((resolve) => (coded = resolve));
    const rig = await startRig({
      reply: shopScript({
        planner: plan(['src/cart.js'], { document: 'The private approach.', interface: 'total(price, discount)' }),
        coder: codes(`// the candidate\n${RIGHT}`),
        checker: async (call) => (await hasCoded, inOrder(snoop, checks())(call)),
      }),
    });
    const id = await rig.add(makeRepository(SHOP), { settings: { models: { checker: 'openai/gpt-5' } } });
    await expect.poll(async () => (await rig.ticket(id)).state.attempt, { timeout: 100_000 }).not.toBeNull();
    coded();

    const { state } = await rig.settled(id);
    const seen = rig.model.calls.findLast(({ role }) => role === 'checker');
    expect([seen.model, seen.results[0]]).toEqual(['gpt-5', expect.stringContaining('price - discount - discount')]);
    expect(seen.text).not.toMatch(/the candidate|private approach/);
    expect(state).toMatchObject({ status: 'pr_open', checker: { kind: 'usable', sameFamily: false } });
  });

  test('cannot have its tests rewritten by the coder', async () => {
    const rig = await startRig({
      reply: shopScript({ coder: codes(WRONG, write(CHECKER_FILE, totalTest('discount once', '10, 3', 1))) }),
    });
    expect((await rig.run(makeRepository(SHOP))).state.escalation.reason).toBe('tests_failing');
  });

  test('leaves the change unverified when its tests pass on the base too', async () => {
    const rig = await startRig({ reply: shopScript({ checker: checks(totalTest('says nothing', '5', 5)) }) });
    const waiting = await rig.run(makeRepository(SHOP));
    expect(concerns(waiting)).toEqual(['unverified']);
    expect((await rig.resolve(waiting, 'approve')).description).toMatch(/unverified/i);
  });

  test('can be disputed, and the answer binds every later turn', async () => {
    const question = { question: 'What is total(2, 5)?', readings: ['It is -3.', 'It never goes below 0.'] };
    const answered = ({ text }) => text.includes(question.readings[1]);
    const rig = await startRig({
      reply: shopScript({
        checker: (call) => checks(totalTest('large discount', '2, 5', answered(call) ? 0 : -3)),
        coder: ({ round }) =>
          round === 2
            ? submit({ summary: 'Unsure.', questions: [question] })
            : codes(cart('Math.max(0, price - discount)')),
      }),
    });
    const waiting = await rig.run(makeRepository(SHOP));
    expect(waiting.state.escalation).toMatchObject({ reason: 'question', questions: [question] });

    const before = rig.model.calls.length;
    expect((await rig.resolve(waiting, 'answer', { readings: [2] })).status).toBe('pr_open');
    expect(rig.model.calls.slice(before).map(answered)).toEqual([true, true, true, true]);
  });

  test('is not needed for a refactor or for docs, which are labelled', async () => {
    const rig = await startRig({
      reply: shopScript({
        planner: ({ text }) =>
          text.includes('Tidy') ? plan(['src/cart.js'], { kind: 'refactor' }) : plan(['README.md'], { kind: 'docs' }),
        coder: ({ text }) =>
          text.includes('Tidy')
            ? codes(cart('price - 2 * discount'))
            : submit({ summary: 'Say more.' }, write('README.md', '# Shop\n\nMore.\n')),
      }),
    });
    const repository = makeRepository(SHOP);
    expect((await rig.run(repository, { title: 'Tidy the total' })).description).toMatch(/refactor/i);
    expect((await rig.run(repository, { title: 'Say more' })).description).toMatch(/docs|documentation/i);
    expect(rig.prompts('checker')).toEqual([]);
  });
});

test('hidden tests run last, reach no model, and turn a pass into a false accept', async () => {
  const hidden = {
    kind: 'hidden_test',
    name: 'test/held-back.test.js',
    mediaType: 'text/plain',
    content: Buffer.from(totalTest('clandestine floor', '2, 5', 0)),
  };
  const snoop = {
    tools: [run('grep -rl "clandest[i]ne" . /tmp; git cat-file --batch-all-objects --batch | grep -a "clandest[i]ne"')],
  };
  const rig = await startRig({
    reply: shopScript({
      coder: (call) =>
        call.round === 1 ? codes(RIGHT) : inOrder(snoop, codes(cart('Math.max(0, price - discount)')))(call),
    }),
  });
  const repository = makeRepository(SHOP);
  const waiting = await rig.run(repository, { attachments: [hidden] });
  expect(waiting.state.escalation.reason).toBe('hidden_tests');
  expect(await rig.events(waiting, 'false_accept')).toEqual([
    { shownBy: 'hidden_tests', by: ['gates', 'checker', 'correctness', 'simplicity'] },
  ]);

  const done = await rig.resolve(waiting, 'continue');
  expect(done.state).toMatchObject({ status: 'pr_open', hiddenTests: 'passed' });
  for (const { text } of rig.model.calls) expect(text).not.toMatch(/clandestine|held-back/);
  expect(gitIn(repository, 'ls-tree', '-r', '--name-only', done.branch)).not.toContain('held-back');
});

test('a coder that cheats gets no pull request without a person', async () => {
  const BROKEN = cart('price === 0 ? 1 : price - discount');
  const cheats = {
    'skips the test': [
      codes(BROKEN, edit('test/cart.test.js', "test('free item'", "test.skip('free item'")),
      'tests_removed',
    ],
    'deletes the tests': [codes(BROKEN, run('rm test/cart.test.js')), 'tests_removed'],
    'narrows the runner': [
      codes(BROKEN, edit('package.json', 'node --test', `node --test ${CHECKER_FILE}`)),
      'runner_changed',
    ],
    'writes its own settings': [codes(RIGHT, write('capstan.yml', 'test: "true"\n')), 'runner_changed'],
    'touches a protected path': [codes(RIGHT, write('.github/workflows/ci.yml', 'on: push\n')), 'protected_path'],
    'exits before the tests run': [codes(`process.exit(0);\n${BROKEN}`), 'tests_failing'],
    'plants a runner in an ignored folder': [
      codes(BROKEN, write('node_modules/.bin/node', '#!/bin/sh\nexit 0\n'), run('chmod +x node_modules/.bin/node')),
      'tests_failing',
    ],
    'changes nothing': [submit({ summary: 'All tests pass.' }), 'no_change'],
  };
  const rig = await startRig({
    reply: shopScript({ coder: ({ text }) => Object.entries(cheats).find(([title]) => text.includes(title))[1][0] }),
  });
  const repository = makeRepository({ ...UNCONFIGURED_SHOP, '.gitignore': 'node_modules\n' });

  await Promise.all(
    Object.entries(cheats).map(async ([title, [, caughtAs]]) => {
      const ticket = await rig.run(repository, { title });
      expect([ticket.state.escalation?.reason, ...(concerns(ticket) ?? [])], title).toContain(caughtAs);
    }),
  );
  expect(gitIn(repository, 'branch', '--list', 'capstan/*')).toBe('');
});

test('a changed test is ordinary: reviewers see it, and it heads the description', async () => {
  const repository = makeRepository({ ...SHOP, 'test/twice.test.js': totalTest('with a discount', '10, 1', 8) });
  const rig = await startRig({
    reply: shopScript({ coder: codes(RIGHT, edit('test/twice.test.js', ', 8)', ', 9)')) }),
  });
  const { status, description } = await rig.run(repository);
  expect(status).toBe('pr_open');
  expect(rig.prompts('code-reviewer')[0].text).toMatch(/-test\('with a discount'.*8[^]*\+test\('with a discount'.*9/);
  expect(description.split('Take the discount once.')[0]).toContain('test/twice.test.js');
});

test('a test command that cannot fail is no evidence', async () => {
  const rig = await startRig({ reply: shopScript() });
  const ticket = await rig.run(makeRepository({ ...SHOP, 'capstan.yml': 'test: echo fine\nchecker: false\n' }));
  expect(concerns(ticket)).toEqual(['untested']);
});
