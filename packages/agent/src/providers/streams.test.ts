// Streams as the vendors send them, in the shapes that the scripted model never does.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { NO_USAGE } from '@capstan/core';
import { inOrder } from '@capstan/demo';
import { describe, expect, onTestFinished, test } from 'vitest';
import { testTurn } from '../testing/turn.ts';
import { askOnce } from '../turn/ask-once.ts';
import { runTurn } from '../turn/run-turn.ts';
import { anthropicProvider } from './anthropic.ts';
import { apiAt, openaiProvider } from './openai.ts';

const PROVIDERS = {
  'claude-sonnet-5-6': (url) => anthropicProvider('dummy', url),
  'openai/gpt-5.6-terra': (url) => openaiProvider('dummy', url, 'responses'),
  'openai/gpt-4.1': (url) => openaiProvider('dummy', url, 'responses'),
  'openai/local': (url) => openaiProvider(null, url, 'chat'),
};

type Model = keyof typeof PROVIDERS;

/** A turn with no retries, against a server that answers each request with the next stream or refusal. */
async function turnFor(model: Model, ...streams: (object[] | Response)[]) {
  const bodies = [];
  const server = createServer((request, response) => void answer(request, response));
  async function answer(request, response) {
    const events = streams[bodies.push(await json(request)) - 1] ?? [];
    if (events instanceof Response) {
      response.writeHead(events.status, Object.fromEntries(events.headers)).end(await events.text());
      return;
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  }
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const provider = PROVIDERS[model](`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const options = { model, provider, caps: { providerMinutes: 0 }, files: { 'a.txt': 'one' } };
  return { ...(await testTurn(inOrder({}), options)), bodies };
}

async function turnOn(model: Model, ...streams: (object[] | Response)[]) {
  const prepared = await turnFor(model, ...streams);
  return { ...prepared, outcome: await runTurn(prepared.turn) };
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
    ['an account on hold', { details: { error_code: 'organization_on_hold' } }, {}, 'anthropic/key'],
    ['a request to be sent again', {}, { 'x-should-retry': 'true' }, 'anthropic/unavailable'],
  ])("a 400 for %s is not one ticket's fault", async (_, more, headers, shared) => {
    const error = { type: 'invalid_request_error', message: 'No.', ...more };
    const { outcome } = await turnOn('claude-sonnet-5-6', Response.json({ error }, { status: 400, headers }));
    expect(outcome).toMatchObject({ failure: { shared } });
  });

  test('a wait given in milliseconds counts against the cap', async () => {
    const limited = Response.json({}, { status: 429, headers: { 'retry-after-ms': '120000' } });
    const { turn, bodies } = await turnFor('claude-sonnet-5-6', limited);
    const outcome = await runTurn({ ...turn, caps: { ...turn.caps, providerMinutes: 1 } });
    expect([outcome.failure.shared, bodies.length]).toEqual(['anthropic/unavailable', 1]);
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
      {
        role: 'user',
        content: [{ type: 'input_text', text: 'Do it.', prompt_cache_breakpoint: { mode: 'explicit' } }],
      },
      ...output,
      { type: 'function_call_output', call_id: 'call_1', output: 'one\n[Exit code 0.]' },
    ]);
    expect(settlements[0]).toEqual({
      kind: 'measured',
      usage: { input: 100, cacheRead: 600, cacheWrite5m: 300, cacheWrite1h: 0, output: 50 },
    });
  });

  test('an older model is asked neither to reason nor to mark the cache', async () => {
    const { bodies } = await turnOn('openai/gpt-4.1', DONE);
    expect(bodies[0]).not.toHaveProperty('reasoning');
    expect(JSON.stringify(bodies[0])).not.toContain('prompt_cache');
  });

  test("a ticket's shared prefixes are marked under its key, and a single question writes no cache", async () => {
    const { turn, bodies } = await turnFor('openai/gpt-5.6-terra', DONE, DONE);
    turn.prompt.blocks.unshift({ name: 'design', text: 'Shared.', shared: true }, { name: 'blockers', text: 'Own.' });
    await runTurn(turn);
    await askOnce({ ...turn, system: 'Add.', text: '2 + 2' });
    const marks = bodies.map(({ input }) => input[0].content.map((part) => 'prompt_cache_breakpoint' in part));
    expect(marks).toEqual([[true, false, true], [false]]);
    expect(bodies).toMatchObject([
      { prompt_cache_key: 'capstan-7', prompt_cache_options: { mode: 'implicit' } },
      { prompt_cache_options: { mode: 'explicit' } },
    ]);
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

describe('Chat Completions', () => {
  const reply = (...deltas: object[]) => [
    ...deltas.map((delta) => ({ choices: [{ delta }] })),
    { choices: [{ finish_reason: 'stop' }] },
  ];
  const piece = (name: string | undefined, json: string, more = {}) => ({
    tool_calls: [{ function: { name, arguments: json }, ...more }],
  });
  const READ = '{"path":"a.txt"}';

  test.each([
    ['no number', {}],
    ['one number', { index: 0 }],
  ])('calls with %s are told apart', async (_, number) => {
    const first = reply(
      piece('read', '{"path":', { id: 'a', ...number }),
      piece(undefined, '"a.txt"}', number),
      piece('read', '{"path":"."}', { id: 'b', ...number }),
    );
    const { bodies } = await turnOn('openai/local', first);
    expect(bodies[1].messages.slice(3)).toMatchObject([
      { tool_call_id: 'a', content: expect.stringContaining('one') },
      { tool_call_id: 'b', content: expect.stringContaining('a.txt') },
    ]);
  });

  test("a server's own fields for thinking go back whole, and count towards the next hold", async () => {
    const extra_content = { google: { thought_signature: 'signed' } };
    const long = 'So. '.repeat(2000);
    const thought = (text: string, signature?: string) => ({ type: 'reasoning.text', text, signature });
    const first = reply(
      { reasoning_content: 'First, ', reasoning_details: [thought('Look ')] },
      { reasoning_content: long, reasoning_details: [thought('inside.', 'sealed')] },
      piece('read', READ, { index: 0, id: 'a', extra_content }),
    );
    const { bodies, holds } = await turnOn('openai/local', first);
    expect(bodies[1].messages[2]).toEqual({
      role: 'assistant',
      content: '',
      reasoning_content: `First, ${long}`,
      reasoning_details: [thought('Look inside.', 'sealed')],
      tool_calls: [{ id: 'a', type: 'function', function: { name: 'read', arguments: READ }, extra_content }],
    });
    expect(holds[1].inputTokens - holds[0].inputTokens).toBeGreaterThan(long.length);
  });

  test('a server that sent no such field gets none', async () => {
    const { bodies } = await turnOn('openai/local', reply(piece('read', READ, { index: 0, id: 'a' })));
    const message = bodies[1].messages[2];
    expect(Object.keys({ ...message, ...message.tool_calls[0] }).join()).toBe(
      'role,content,tool_calls,id,type,function',
    );
  });

  test('reasoning that a chat server counts only in its total is paid for', async () => {
    const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 910 };
    const { settlements } = await turnOn('openai/local', [{ choices: [{ finish_reason: 'content_filter' }], usage }]);
    expect(settlements).toMatchObject([{ usage: { input: 100, output: 810 } }]);
  });
});
