import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Usage } from '@capstan/core';
import { TOKEN_KINDS } from '@capstan/core/money/price';
import { chatWire } from './chat-wire.ts';
import { messagesWire } from './messages-wire.ts';
import { PromptCache } from './prompt-cache.ts';
import type { Script, ScriptedCall, ScriptedReply } from './script.ts';
import type { Wire } from './wire.ts';

/** Dollars for a million tokens of the default model. */
export const SCRIPTED_PRICES: Usage = { input: 2, output: 10, cacheWrite5m: 2.5, cacheWrite1h: 4, cacheRead: 0.1 };
const WIRES = new Map([
  ['/v1/messages', messagesWire],
  ['/v1/chat/completions', chatWire],
]);

export interface ScriptedModelOptions {
  reply: Script;
  bytesPerToken?: number;
}

export interface ScriptedModel {
  /** The base URL for Anthropic's SDK. OpenAI's takes `${url}/v1`. */
  url: string;
  calls: ScriptedCall[];
  /** What the script threw, and requests that could not be read. Each was answered with a 400. */
  faults: string[];
  spent(): number;
  close(): Promise<void>;
}

/** Serves a script on loopback as if it were a model, and keeps a bill of its own to compare the ledger with. */
export async function startScriptedModel(options: ScriptedModelOptions): Promise<ScriptedModel> {
  const { bytesPerToken = 4 } = options;
  const cache = new PromptCache(bytesPerToken);
  const calls: ScriptedCall[] = [];
  const faults: string[] = [];

  async function answer(wire: Wire, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await json(request);
    const { segments, ...asked } = wire.parse(body);
    const call: ScriptedCall = { ...askerOf(request), ...asked, body, usage: null, usd: 0 };
    const id = calls.push(call);
    const input = cache.price(asked.model, segments);
    const reply = await options.reply(call);
    if (reply.status) return sendError(response, reply.status, reply);

    const wanted = reply.outputTokens ?? Math.ceil(JSON.stringify([reply.text, reply.tools]).length / bytesPerToken);
    const usage = { ...input.usage, output: Math.min(wanted, asked.maxTokens) };
    if (!wire.chargesForWrites) Object.assign(usage, { input: usage.input + usage.cacheWrite5m, cacheWrite5m: 0 });
    Object.assign(call, { usage, usd: costOf(usage) });
    input.commit();

    const [opening, ...rest] = wire.frames({
      ...reply,
      id,
      model: asked.model,
      usage,
      truncated: wanted > asked.maxTokens,
    });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    await new Promise((flushed) => response.write(opening, flushed));
    if (reply.streamMs) await sleep(reply.streamMs, undefined, { ref: false });
    if (reply.cut === true) response.destroy();
    else response.end(reply.cut ? wire.errorFrame : rest.join(''));
  }

  const server = createServer((request, response) => {
    const path = request.url?.split('?')[0] ?? '';
    const wire = WIRES.get(path);
    if (path === '/v1/models') return sendJson(response, 200, { data: [], has_more: false });
    if (!wire) return sendError(response, 404, {});
    answer(wire, request, response).catch((error: unknown) => {
      if (response.destroyed || response.headersSent) return;
      faults.push(String(error));
      sendError(response, 400, { error: { message: `The script failed: ${String(error)}` } });
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls,
    faults,
    spent: () => calls.reduce((sum, { usd }) => sum + usd, 0),
    close: () =>
      new Promise((closed) => {
        server.close(() => closed());
        server.closeAllConnections();
      }),
  };
}

function askerOf({ headers }: IncomingMessage) {
  const header = (name: string) => String(headers[`x-capstan-${name}`] ?? '');
  return {
    ticket: header('ticket'),
    role: header('role'),
    round: Number(header('round')),
    lens: header('lens') || null,
    headers,
  };
}

const costOf = (usage: Usage) => TOKEN_KINDS.reduce((sum, kind) => sum + usage[kind] * SCRIPTED_PRICES[kind], 0) / 1e6;

function sendError(response: ServerResponse, status: number, { retryAfter, error }: ScriptedReply): void {
  if (retryAfter !== undefined) response.setHeader('retry-after', retryAfter);
  sendJson(response, status, { type: 'error', error: { type: 'api_error', message: 'Scripted error.', ...error } });
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
