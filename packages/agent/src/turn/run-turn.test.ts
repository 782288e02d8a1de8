import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { edit, read, review, run, inOrder, submit, write, type ScriptedReply } from '@capstan/demo';
import { describe, expect, test, vi } from 'vitest';
import { testTurn } from '../testing/turn.ts';
import { SECRET } from '../testing/workbench.ts';
import { runTurn } from './run-turn.ts';

const DONE = submit({ summary: 'Done.' });
const failure = (kind: string) => ({ kind: 'failed', failure: { kind } });
const TRUNCATED: ScriptedReply = { tools: [write('a.txt', 'a'), write('b.txt', 'b')], outputTokens: 50_000 };

describe.each(['claude-sonnet-5-6', 'openai/local'])('with %s', (name) => {
  test('runs several calls in order, names the asker, and settles what the server billed', async () => {
    const script = inOrder(
      { tools: [edit('a.txt', 'one', 'two'), run('cat a.txt')] },
      submit({ summary: 'Done.', questions: null }),
    );
    const { turn, model, settlements } = await testTurn(script, {
      model: name,
      lens: 'candidate-1',
      files: { 'a.txt': 'one' },
    });

    expect(await runTurn(turn)).toEqual({ kind: 'submitted', submission: { summary: 'Done.' }, unseen: [] });
    expect(model.calls[1]).toMatchObject({
      ticket: '7',
      role: 'coder',
      round: 2,
      lens: 'candidate-1',
      maxTokens: 32_000,
    });
    expect(model.calls[1]?.results).toEqual(['Edited a.txt at line 1.', 'two\n[Exit code 0.]']);
    expect(settlements).toEqual(model.calls.map(({ usage }) => ({ kind: 'measured', usage })));
    expect(model.calls[1]?.usage?.cacheRead).toBeGreaterThan(0);
  });

  test('no call of a truncated reply runs, and two such replies in a row end the dispatch', async () => {
    const { turn, root, settlements } = await testTurn(inOrder(TRUNCATED), { model: name });
    expect(await runTurn(turn)).toMatchObject(failure('invalid_output'));
    expect(existsSync(join(root, 'a.txt'))).toBe(false);
    expect(settlements).toMatchObject([{ usage: { output: 32_000 } }, { usage: { output: 32_000 } }]);
  });

  test('a hold covers its call even at one byte a token', async () => {
    const script = inOrder({ tools: [read('a.txt'), write('b.txt', '語'.repeat(5000))], outputTokens: 9 }, DONE);
    const files = { 'a.txt': '"語\\\n'.repeat(5000) };
    const { turn, model, holds } = await testTurn(script, { model: name, files, server: { bytesPerToken: 1 } });
    await runTurn(turn);
    const slack = model.calls.map(
      ({ usage }, i) => holds[i]!.inputTokens - usage!.input - usage!.cacheRead - usage!.cacheWrite5m,
    );
    expect(slack).toHaveLength(2);
    expect(Math.min(...slack)).toBeGreaterThan(0);
    expect(Math.max(...slack)).toBeLessThan(3000);
  });
});

test('a turn goes on after one truncated reply', async () => {
  const { turn } = await testTurn(inOrder(TRUNCATED, DONE));
  expect(await runTurn(turn)).toMatchObject({ kind: 'submitted' });
});

test('a reply cut short by a lowered limit is a matter of budget', async () => {
  const budget = { scope: 'ticket', limitUsd: 0.5 } as const;
  const { turn } = await testTurn(inOrder({ ...DONE, outputTokens: 16_000 }));
  turn.meter.hold = async () => ({ kind: 'held', hold: { callId: '1', maxTokens: 4096, limitedBy: budget } });
  expect(await runTurn(turn)).toEqual({ kind: 'failed', failure: { kind: 'budget', budget } });
});

test.each([
  ['refusal', 'invalid_output', 1],
  ['model_context_window_exceeded', 'turn_limit', 1],
  ['schema_enforcement_failed', 'invalid_output', 2],
  ['a_reason_from_the_future', 'invalid_output', 2],
])('stop reason %s runs no tool and ends as %s', async (stop, kind, calls) => {
  const { turn, model, root } = await testTurn(inOrder({ ...submit({ summary: 'x' }, write('a.txt', 'a')), stop }));
  expect(await runTurn(turn)).toMatchObject(failure(kind));
  expect(model.calls).toHaveLength(calls);
  expect(existsSync(join(root, 'a.txt'))).toBe(false);
});

test('a paused reply does not use the correction', async () => {
  const { turn } = await testTurn(inOrder({ text: 'Hm.', stop: 'pause_turn' }, { text: 'Done!' }, DONE));
  expect(await runTurn(turn)).toMatchObject({ kind: 'submitted' });
});

test.each<[string, ScriptedReply]>([
  ['prose', { text: 'Looks good to me.' }],
  ['nothing', {}],
  ['an empty submit', submit({})],
  ['null findings', submit({ findings: null })],
  ['two submits', { tools: [...review().tools!, ...review().tools!] }],
])('a reviewer that gives %s gets one correction and never approves', async (_, reply) => {
  const { turn, model } = await testTurn(inOrder(reply), { role: 'code-reviewer' });
  expect(await runTurn(turn)).toMatchObject(failure('invalid_output'));
  expect(model.calls).toHaveLength(2);
});

test("the worker's objection to a submission is the correction", async () => {
  const vet = vi.fn().mockResolvedValueOnce('That file is missing.').mockResolvedValue(null);
  const { turn, model } = await testTurn(inOrder(DONE), { vet });
  expect(await runTurn(turn)).toMatchObject({ kind: 'submitted' });
  expect(model.calls[1]?.results[0]).toContain('That file is missing.');
});

test('a submit beside a failed edit is held back', async () => {
  const { turn, model } = await testTurn(inOrder(submit({ summary: 'Early.' }, edit('a.txt', 'no', 'x')), DONE), {
    files: { 'a.txt': 'a' },
  });
  expect(await runTurn(turn)).toMatchObject({ submission: { summary: 'Done.' } });
  expect(model.calls[1]?.results[1]).toContain('Not submitted');
});

test('the third like result ends the dispatch, whatever the timings in it', async () => {
  const { turn, model } = await testTurn(inOrder({ tools: [run('echo "failed in $$ms"')] }));
  expect(await runTurn(turn)).toMatchObject(failure('repeating'));
  expect(model.calls).toHaveLength(3);
});

test('a call repeated on a changing tree runs up to the cap on calls', async () => {
  const script = ({ repliesSoFar }) => ({ tools: [write('a.txt', String(repliesSoFar)), run('false')] });
  const { turn, model } = await testTurn(script, { caps: { turnCalls: 5 } });
  expect(await runTurn(turn)).toMatchObject(failure('turn_limit'));
  expect(model.calls).toHaveLength(5);
});

test.each([
  ['a hold', 'submitted'],
  ['the model', 'failed'],
])('three hours spent waiting for %s: %s', async (slow, kind) => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const pass = (what: string) => what === slow && vi.setSystemTime(Date.now() + 3 * 3_600_000);
  const script = inOrder({ tools: [read('.')] }, DONE);
  const { turn } = await testTurn((call) => (pass('the model'), script(call)));
  const { meter } = turn;
  turn.meter = { ...meter, hold: (request, signal) => (pass('a hold'), meter.hold(request, signal)) };
  const outcome = await runTurn(turn).finally(() => vi.useRealTimers());
  expect(outcome.kind).toBe(kind);
});

test('secrets and odd bytes are neither sent, recorded nor submitted', async () => {
  const odd = `${SECRET} \0 \ud800`;
  const script = inOrder(
    { text: 'a \ud800', tools: [run(`printf '${SECRET.slice(0, 3)}''${SECRET.slice(3)} \\000'`)] },
    submit({ summary: odd }),
  );
  const prompt = { system: 'System.', blocks: [{ name: 'ticket', text: odd }], diffs: [] };
  const { turn, model, transcript } = await testTurn(script, { prompt });
  const outcome = await runTurn(turn);
  expect(model.calls[1]?.results[0]).toContain('[masked] ␀');
  expect(JSON.stringify([outcome, transcript, model.calls.map(({ body }) => body)])).not.toMatch(
    /hunter2-|\\u0000|\\ud800/,
  );
});

test('thinking goes back unchanged, and a reply with many calls keeps the cache', async () => {
  const reads = Array.from({ length: 30 }, (_, i) => read(`${i}.txt`));
  const blocks = ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => ({ name, text: name, shared: true }));
  const { turn, model } = await testTurn(inOrder({ tools: [read('.')] }, { tools: reads }, DONE), {
    prompt: { system: 'System.', blocks, diffs: [] },
  });
  await runTurn(turn);
  const [, second, third] = model.calls;
  expect(JSON.stringify(third?.body)).toContain('{"type":"thinking","thinking":"","signature":"signed-1"}');
  expect(third?.usage?.cacheRead).toBe(second!.usage!.cacheRead + second!.usage!.cacheWrite5m);
  expect(model.calls.map(({ body }) => JSON.stringify(body).match(/cache_control/g)?.length)).toEqual([4, 4, 4]);
});

test("a turn's own instructions are paid for once, however many blocks before them are shared", async () => {
  const shared = ['a', 'b', 'c', 'd', 'e'].map((name) => ({ name, text: name, shared: true }));
  const blocks = [...shared, { name: 'instructions', text: 'Write the code.' }];
  const { turn, model } = await testTurn(inOrder({ tools: [read('.')] }, DONE), {
    prompt: { system: 'System.', blocks, diffs: [] },
  });
  await runTurn(turn);
  const [first, second] = model.calls.map(({ usage }) => usage!);
  expect(first.input).toBe(0);
  expect(second.cacheRead).toBe(first.cacheWrite5m);
});

test('a reviewer cannot write, and a diff that it pages through is no longer unseen', async () => {
  const patch = 'line\n'.repeat(10_000);
  const diffs = ['whole.js', 'half.js'].map((path) => ({ path, patch, complete: true, inPrompt: false }));
  const script = inOrder(
    {
      tools: [
        write('a.txt', 'b'),
        read('diff:whole.js'),
        read('diff:half.js'),
        ['read', { path: 'diff:whole.js', offset: 8001 }],
      ],
    },
    review(),
  );
  const prompt = { system: 'System.', blocks: [{ name: 'diff', text: 'A diff.' }], diffs };
  const { turn, model, root } = await testTurn(script, { role: 'code-reviewer', prompt, files: { 'a.txt': 'a' } });
  expect(await runTurn(turn)).toMatchObject({ unseen: ['half.js'] });
  expect(model.calls[1]?.results[1]).toContain('Go on with offset 8001');
  expect(readFileSync(join(root, 'a.txt'), 'utf8')).toBe('a');
});
