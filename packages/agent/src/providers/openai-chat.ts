import type { Usage } from '@capstan/core';
import type { OpenAI } from 'openai';
import { usageOf } from './openai-usage.ts';
import {
  callsOf,
  dataUrlOf,
  parseArguments,
  textOf,
  type Message,
  type ModelRequest,
  type Reply,
  type ReplyPart,
} from './provider.ts';

const STOPS: Record<string, Reply['stop']> = {
  stop: 'finished',
  tool_calls: 'finished',
  length: 'truncated',
  content_filter: 'refused',
};

export async function askChat(
  client: OpenAI,
  request: ModelRequest,
  maxTokens: number,
  signal: AbortSignal,
): Promise<Reply | null> {
  // Some servers ignore the limit's newer name, and so the hold.
  const body = { ...bodyOf(request), max_tokens: maxTokens };
  return readReply(await client.chat.completions.create(body, { headers: request.headers, signal }), request);
}

function bodyOf({ model, effort, system, tools, messages }: ModelRequest): OpenAI.ChatCompletionCreateParamsStreaming {
  const functions = tools.map(({ name, description, schema }) => ({ name, description, parameters: schema }));
  return {
    model,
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
    if (part.type === 'image') content.push({ type: 'image_url', image_url: { url: dataUrlOf(part.image) } });
  }
  if (content.length === 0) return results;
  // Not every server takes a list of parts.
  const textOnly = content.every(({ type }) => type === 'text');
  return [...results, { role: 'user', content: textOnly ? textOf(message.parts) : content }];
}

async function readReply(
  chunks: AsyncIterable<OpenAI.ChatCompletionChunk>,
  request: ModelRequest,
): Promise<Reply | null> {
  const calls: { id: string; name: string; json: string }[] = [];
  let text = '';
  let refusal = '';
  let stopReason: string | undefined;
  let usage: Usage | null = null;

  for await (const chunk of chunks) {
    request.onReplyBegun?.();
    if (chunk.usage) usage = billedIn(chunk.usage);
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
  if (!stopReason) return null;

  const parts: ReplyPart[] = [
    { type: 'text', text: text + refusal },
    ...calls.flatMap(({ id, name, json }): ReplyPart => ({ type: 'call', id, name, input: parseArguments(json) })),
  ];
  return { parts, stop: refusal ? 'refused' : (STOPS[stopReason] ?? 'malformed'), stopReason, usage };
}

function billedIn({ prompt_tokens: input, completion_tokens: output, ...usage }: OpenAI.CompletionUsage): Usage | null {
  // Some servers count reasoning in the total alone.
  return usageOf(input, Math.max(output, (usage.total_tokens ?? 0) - input), usage.prompt_tokens_details);
}
