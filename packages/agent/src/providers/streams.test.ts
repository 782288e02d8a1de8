// Streams as the vendors send them, in the shapes that the scripted model never does.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { NO_USAGE } from '@capstan/core';
import { steps } from '@capstan/demo';
import { describe, expect, onTestFinished, test } from 'vitest';
import { testTurn } from '../testing/turn.ts';
import { runTurn } from '../turn/run-turn.ts';
import { anthropicProvider } from './anthropic.ts';
import { apiAt, openaiProvider } from './openai.ts';

const PROVIDERS = {
  'claude-sonnet-5-6': (url) => anthropicProvider('dummy', url),
  'openai/gpt-5.6-terra': (url) => openaiProvider('dummy', url, 'responses'),
  'openai/gpt-4.1': (url) => openaiProvider('dummy', url, 'responses'),
  'openai/local': (url) => openaiProvider(null, url, 'chat'),
};

/** Takes a turn with no retries, against a server that answers each request with the next stream. */
async function turnOn(model: keyof typeof PROVIDERS, ...streams: object[][]) {
  const bodies = [];
  const server = createServer((request, response) => void answer(request, response));
  async function answer(request, response) {
    const events = streams[bodies.push(await json(request)) - 1] ?? [];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  }
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const provider = PROVIDERS[model](`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const options = { model, provider, caps: { providerMinutes: 0 }, files: { 'a.txt': 'one' } };
  const { turn, settlements } = await testTurn(steps({}), options);
  return { outcome: await runTurn(turn), settlements, bodies };
}

describe('Messages', () => {
  const reply = (content: object[], delta: object, output_tokens: number) => [
    { type: 'message_start', message: { usage: { input_tokens: 400 } } },
    ...content.map((content_block, index) => ({ type: 'content_block_start', index, content_block })),
    { type: 'message_delta', delta, usage: { output_tokens } },
  ];

  test('an overload in place of the reply is free, and stops every ticket alike', async () => {
    const overloaded = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
    const { outcome, settlements } = await turnOn('claude-sonnet-5-6', [overloaded]);
    expect(outcome).toMatchObject({ failure: { shared: 'anthropic/unavailable' } });
    expect(settlements).toEqual([{ kind: 'free' }]);
  });

  test.each([
    ['cyber', 0],
    ['bio', 400],
  ])('a %s refusal before any output says why, and is billed %i tokens', async (category, input) => {
    const delta = { stop_reason: 'refusal', stop_details: { category, explanation: 'It looks harmful.' } };
    const { outcome, settlements } = await turnOn('claude-sonnet-5-6', reply([], delta, 0));
    expect(outcome).toMatchObject({ failure: { detail: expect.stringContaining('It looks harmful.') } });
    expect(settlements).toEqual([{ kind: 'measured', usage: { ...NO_USAGE, input } }]);
  });

  test('thinking at the end of a truncated reply is not sent back', async () => {
    const thinking = { type: 'thinking', thinking: '', signature: 'signed' };
    const text = { type: 'text', text: 'First,' };
    const cut = reply([thinking, text, thinking], { stop_reason: 'max_tokens' }, 32_000);
    const { bodies } = await turnOn('claude-sonnet-5-6', cut);
    expect(bodies[1].messages[1]).toEqual({ role: 'assistant', content: [thinking, text] });
  });
});

describe('Responses', () => {
  const CREATED = { type: 'response.created', response: {} };
  const BEGUN = { type: 'response.output_item.added' };
  const REASONING = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' };
  const call = (name: string, input: object) => ({
    type: 'function_call',
    id: 'fc_1',
    call_id: 'call_1',
    name,
    arguments: JSON.stringify(input),
  });
  const usage = {
    input_tokens: 1000,
    input_tokens_details: { cached_tokens: 600, cache_write_tokens: 300 },
    output_tokens: 50,
  };
  const reply = (output: object[], reason?: string) => {
    const status = reason ? 'incomplete' : 'completed';
    return [
      CREATED,
      BEGUN,
      {
        type: `response.${status}`,
        response: { status, output, usage, incomplete_details: reason ? { reason } : null },
      },
    ];
  };
  const DONE = reply([call('submit', { summary: 'Done.' })]);

  test("is spoken only at OpenAI's and Azure's addresses", () => {
    const addresses = ['https://api.openai.com/v1', 'https://x.openai.azure.com/openai/v1', 'http://localhost:1234/v1'];
    expect(addresses.map(apiAt)).toEqual(['responses', 'responses', 'chat']);
  });

  test('a reply goes back as it came, and cached tokens are counted once', async () => {
    const output = [REASONING, call('run', { command: 'cat a.txt' })];
    const { outcome, bodies, settlements } = await turnOn('openai/gpt-5.6-terra', reply(output), DONE);
    expect(outcome).toMatchObject({ submission: { summary: 'Done.' } });
    expect(bodies[1]).toMatchObject({
      model: 'gpt-5.6-terra',
      store: false,
      max_output_tokens: 32_000,
      reasoning: { effort: 'medium' },
    });
    expect(bodies[1].input).toEqual([
      { role: 'user', content: [{ type: 'input_text', text: 'Do it.' }] },
      ...output,
      { type: 'function_call_output', call_id: 'call_1', output: 'one\n[Exit code 0.]' },
    ]);
    expect(settlements[0]).toEqual({
      kind: 'measured',
      usage: { input: 100, cacheRead: 600, cacheWrite5m: 300, cacheWrite1h: 0, output: 50 },
    });
  });

  test('a model that does not reason is not asked to', async () => {
    const { bodies } = await turnOn('openai/gpt-4.1', DONE);
    expect(bodies[0]).not.toHaveProperty('reasoning');
  });

  test('no call of a truncated reply counts', async () => {
    const cut = reply([call('submit', { summary: 'Early.' }), REASONING], 'max_output_tokens');
    const { outcome, bodies } = await turnOn('openai/gpt-5.6-terra', cut, DONE);
    expect(outcome).toMatchObject({ submission: { summary: 'Done.' } });
    expect(bodies[1].input).not.toContainEqual(REASONING);
  });

  const error = (code: string, message = 'No.') => ({ type: 'error', error: { code, message } });
  test.each([
    ['a spent quota', [error('insufficient_quota')], { shared: 'openai/quota' }, 'free'],
    ['a full context', [error('context_length_exceeded')], { kind: 'turn_limit' }, 'free'],
    [
      'a rate limit',
      [{ type: 'error', code: 'rate_limit_exceeded', message: 'Wait.' }],
      { shared: 'openai/unavailable' },
      'free',
    ],
    [
      'a request above the rate limit',
      [error('rate_limit_exceeded', 'Request too large for gpt')],
      { shared: null },
      'free',
    ],
    [
      'a failure midway',
      [BEGUN, { type: 'response.failed', response: { error: { code: 'server_error', message: 'Oops.' } } }],
      { detail: expect.stringContaining('Oops.') },
      'estimated',
    ],
    ['silence', [], { kind: 'provider' }, 'estimated'],
  ])('%s inside the stream', async (_, events, failure, kind) => {
    const { outcome, settlements } = await turnOn('openai/gpt-5.6-terra', [CREATED, ...events]);
    expect(outcome).toMatchObject({ failure });
    expect(settlements).toEqual([{ kind }]);
  });
});

test('reasoning that a chat server counts only in its total is paid for', async () => {
  const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 910 };
  const { settlements } = await turnOn('openai/local', [{ choices: [{ finish_reason: 'content_filter' }], usage }]);
  expect(settlements).toMatchObject([{ usage: { input: 100, output: 810 } }]);
});
