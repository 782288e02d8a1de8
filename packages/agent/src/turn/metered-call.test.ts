import { once } from 'node:events';
import { createServer } from 'node:http';
import { inOrder, submit, type ScriptedReply } from '@capstan/demo';
import { getGlobalDispatcher, ProxyAgent, setGlobalDispatcher } from 'undici';
import { describe, expect, onTestFinished, test } from 'vitest';
import { testTurn } from '../testing/turn.ts';
import { askOnce } from './ask-once.ts';
import { runTurn } from './run-turn.ts';

const DONE = submit({ summary: 'Done.' });
const thenDone =
  (...replies: ScriptedReply[]) =>
  () =>
    replies.shift() ?? DONE;

describe.each([
  ['claude-sonnet-5-6', 'anthropic'],
  ['openai/local', 'openai'],
])('with %s', (name, vendor) => {
  test.each<[ScriptedReply, string]>([
    [{ status: 429, retryAfter: 0 }, 'free'],
    [{ status: 529 }, 'free'],
    [{ ...DONE, cut: true }, 'estimated'],
    [{ ...DONE, cut: 'error' }, 'estimated'],
  ])('%j is %s and is tried again', async (reply, settled) => {
    const { turn, settlements } = await testTurn(thenDone(reply), { model: name });
    expect(await runTurn(turn)).toMatchObject({ kind: 'submitted' });
    expect(settlements.map(({ kind }) => kind)).toEqual([settled, 'measured']);
  });

  const quota =
    vendor === 'openai' ? { code: 'insufficient_quota' } : { details: { error_code: 'enforced_spend_limit_reached' } };
  test.each<[ScriptedReply, object]>([
    [{ status: 401 }, { kind: 'provider', shared: `${vendor}/key` }],
    [
      { status: 429, error: quota },
      { kind: 'provider', shared: `${vendor}/quota` },
    ],
    [{ status: 404 }, { kind: 'provider', shared: `${vendor}/model/${name}` }],
    [
      { status: 429, retryAfter: 86_400 },
      { kind: 'provider', shared: `${vendor}/unavailable` },
    ],
    [{ status: 400 }, { kind: 'provider', shared: null }],
    [{ status: 400, error: { message: 'prompt is too long' } }, { kind: 'turn_limit' }],
  ])('%j ends the turn at once, for free', async (reply, failure) => {
    const { turn, settlements } = await testTurn(inOrder(reply), { model: name });
    expect(await runTurn(turn)).toMatchObject({ failure });
    expect(settlements).toEqual([{ kind: 'free' }]);
  });

  test('a connection never made is free', async () => {
    const { turn, model, settlements } = await testTurn(inOrder(DONE), { model: name, caps: { providerMinutes: 0 } });
    await model.close();
    expect(await runTurn(turn)).toMatchObject({ failure: { kind: 'provider' } });
    expect(settlements).toEqual([{ kind: 'free' }]);
  });

  test('an abort stops the stream and still settles', async () => {
    const stop = new AbortController();
    const { turn, settlements } = await testTurn(inOrder({ ...DONE, streamMs: 3_600_000 }), {
      model: name,
      signal: stop.signal,
      onReplyBegun: () => stop.abort(new Error('Cancelled')),
    });
    await expect(runTurn(turn)).rejects.toThrow('Cancelled');
    expect(settlements).toEqual([{ kind: 'estimated' }]);
  });

  test('askOnce meters a question with no tools', async () => {
    const { turn, settlements } = await testTurn(inOrder({ text: 'Four.' }), { model: name });
    expect(await askOnce({ ...turn, system: 'Add.', text: '2 + 2' })).toMatchObject({ text: 'Four.', complete: true });
    expect(settlements).toMatchObject([{ kind: 'measured', usage: { cacheWrite5m: 0 } }]);
  });
});

test('replies that keep breaking off are not paid for without end', async () => {
  const { turn, settlements } = await testTurn(inOrder({ ...DONE, cut: true }));
  expect(await runTurn(turn)).toMatchObject({ failure: { kind: 'provider', shared: null } });
  expect(settlements).toHaveLength(4);
});

test('a call that a proxy refuses is free', async () => {
  const proxy = createServer().on('connect', (_, socket) => socket.end('HTTP/1.1 407 Who\r\n\r\n'));
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const direct = getGlobalDispatcher();
  onTestFinished(() => (proxy.close(), setGlobalDispatcher(direct)));
  setGlobalDispatcher(new ProxyAgent({ uri: `http://127.0.0.1:${proxy.address().port}`, proxyTunnel: true }));
  const { turn, settlements } = await testTurn(inOrder(DONE), { caps: { providerMinutes: 0 } });
  expect(await runTurn(turn)).toMatchObject({ failure: { detail: expect.stringContaining('the proxy answered 407') } });
  expect(settlements).toEqual([{ kind: 'free' }]);
});

test('nothing is sent without a hold', async () => {
  const { turn, model } = await testTurn(inOrder(DONE));
  turn.meter.hold = async () => ({ kind: 'unpriced', model: turn.model });
  expect(await runTurn(turn)).toMatchObject({
    failure: { kind: 'setup', detail: expect.stringContaining('has no price') },
  });
  turn.meter.hold = async () => ({ kind: 'spent', budget: { scope: 'ticket', limitUsd: 1 } });
  expect(await runTurn(turn)).toMatchObject({ failure: { kind: 'budget' } });
  expect(model.calls).toEqual([]);
});
