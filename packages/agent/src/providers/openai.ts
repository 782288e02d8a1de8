import type { Usage } from '@capstan/core';
import OpenAI, { APIError } from 'openai';
import { CUT_STREAM, fetchOrUnreachable, httpFault, transportFault } from './faults.ts';
import {
  callsOf,
  parseArguments,
  textOf,
  type Attempt,
  type Fault,
  type Message,
  type ModelRequest,
  type Provider,
  type Reply,
  type ReplyPart,
} from './provider.ts';

export const OPENAI_PREFIX = 'openai/';

const STOPS: Record<string, Reply['stop']> = {
  stop: 'finished',
  tool_calls: 'finished',
  length: 'truncated',
  content_filter: 'refused',
};

/** Speaks Chat Completions, which hosted and local servers share. A local one may need no key. */
export function openaiProvider(apiKey: string | null, baseURL: string): Provider {
  const client = new OpenAI({
    apiKey: apiKey ?? 'unused',
    baseURL,
    defaultHeaders: apiKey ? {} : { Authorization: null },
    organization: null,
    project: null,
    fetch: fetchOrUnreachable,
    maxRetries: 0,
    logLevel: 'off',
  });
  // OpenAI's reasoning models refuse the older name; some other servers ignore the newer, and so the hold.
  const hosted = /\.(openai|azure)\.com$/.test(new URL(baseURL).hostname);
  return {
    name: 'openai',
    imageTokens: 50_000,
    async send(request, maxTokens, signal) {
      try {
        const limit = hosted ? { max_completion_tokens: maxTokens } : { max_tokens: maxTokens };
        const { headers } = request;
        const chunks = await client.chat.completions.create({ ...bodyOf(request), ...limit }, { headers, signal });
        return await readReply(chunks, request);
      } catch (error) {
        return { fault: faultOf(error) };
      }
    },
    probe: () => client.models.list({ timeout: 10_000 }).then(() => null, faultOf),
  };
}

function bodyOf({ model, effort, system, tools, messages }: ModelRequest): OpenAI.ChatCompletionCreateParamsStreaming {
  const functions = tools.map(({ name, description, schema }) => ({ name, description, parameters: schema }));
  return {
    model: model.slice(OPENAI_PREFIX.length),
    stream: true,
    stream_options: { include_usage: true },
    // A model that does not reason refuses this field, so it is sent only when a user has changed it.
    ...(effort !== 'medium' && { reasoning_effort: effort }),
    ...(tools.length > 0 && { tools: functions.map((definition) => ({ type: 'function', function: definition })) }),
    messages: [{ role: 'system', content: system }, ...messages.flatMap(wireMessages)],
  };
}

function wireMessages(message: Message): OpenAI.ChatCompletionMessageParam[] {
  if (message.role === 'assistant') {
    const calls = callsOf(message.parts).map(({ id, name, input }) => ({
      id,
      type: 'function' as const,
      function: { name, arguments: JSON.stringify(input) },
    }));
    return [{ role: 'assistant', content: textOf(message.parts), ...(calls.length > 0 && { tool_calls: calls }) }];
  }
  const results: OpenAI.ChatCompletionMessageParam[] = [];
  const content: OpenAI.ChatCompletionContentPart[] = [];
  for (const part of message.parts) {
    if (part.type === 'result') results.push({ role: 'tool', tool_call_id: part.callId, content: part.output });
    if (part.type === 'text') content.push({ type: 'text', text: part.text });
    if (part.type === 'image') {
      content.push({
        type: 'image_url',
        image_url: { url: `data:${part.image.mediaType};base64,${part.image.base64}` },
      });
    }
  }
  if (content.length === 0) return results;
  // Not every server takes a list of parts.
  const textOnly = content.every(({ type }) => type === 'text');
  return [...results, { role: 'user', content: textOnly ? textOf(message.parts) : content }];
}

async function readReply(chunks: AsyncIterable<OpenAI.ChatCompletionChunk>, request: ModelRequest): Promise<Attempt> {
  const calls: { id: string; name: string; json: string }[] = [];
  let text = '';
  let refusal = '';
  let begun = false;
  let stopReason: string | undefined;
  let usage: Usage | null = null;

  for await (const chunk of chunks) {
    if (!begun) request.onReplyBegun?.();
    begun = true;
    if (chunk.usage) usage = usageOf(chunk.usage);
    const choice = chunk.choices?.[0];
    stopReason = choice?.finish_reason ?? stopReason;
    text += choice?.delta?.content ?? '';
    refusal += choice?.delta?.refusal ?? '';
    for (const { index, id, function: piece } of choice?.delta?.tool_calls ?? []) {
      const call = (calls[index] ??= { id: id || `call_${request.messages.length}_${index}`, name: '', json: '' });
      call.name ||= piece?.name ?? '';
      call.json += piece?.arguments ?? '';
    }
  }
  if (!stopReason) return { fault: CUT_STREAM };

  const parts: ReplyPart[] = [
    { type: 'text', text: text + refusal },
    ...calls.flatMap(({ id, name, json }): ReplyPart => ({ type: 'call', id, name, input: parseArguments(json) })),
  ];
  return { reply: { parts, stop: refusal ? 'refused' : (STOPS[stopReason] ?? 'malformed'), stopReason, usage } };
}

/** Cached tokens are counted inside the prompt's, and reasoning inside the completion's. */
function usageOf(usage: OpenAI.CompletionUsage): Usage | null {
  if (!Number.isInteger(usage.prompt_tokens) || !Number.isInteger(usage.completion_tokens)) return null;
  const cacheRead = usage.prompt_tokens_details?.cached_tokens ?? 0;
  const cacheWrite5m = usage.prompt_tokens_details?.cache_write_tokens ?? 0;
  const input = Math.max(0, usage.prompt_tokens - cacheRead - cacheWrite5m);
  return { input, cacheRead, cacheWrite5m, cacheWrite1h: 0, output: usage.completion_tokens };
}

function faultOf(error: unknown): Fault {
  if (!(error instanceof APIError) || !error.status) return transportFault(error);
  const { status, message, type, code, headers } = error;
  return httpFault({ status, message, labels: [type, code], headers });
}
