import Anthropic, { APIError } from '@anthropic-ai/sdk';
import { NO_USAGE, type Usage } from '@capstan/core';
import { attemptAt, faultOf, fetchOrUnreachable, type Reported } from './faults.ts';
import {
  parseArguments,
  type ModelRequest,
  type Provider,
  type Reply,
  type ReplyPart,
  type UserPart,
} from './provider.ts';

const STOPS: Record<Anthropic.StopReason, Reply['stop']> = {
  end_turn: 'finished',
  tool_use: 'finished',
  stop_sequence: 'finished',
  max_tokens: 'truncated',
  pause_turn: 'paused',
  refusal: 'refused',
  model_context_window_exceeded: 'context_full',
  schema_enforcement_failed: 'malformed',
};

/** Models from before adaptive thinking, which refuse to be asked for it. */
const NOT_ADAPTIVE = /^claude-(3|\w+-4(-[015])?(-\d{8})?$)/;

/** A refusal of these kinds before any output reports its input tokens, but is not billed for them. */
const UNBILLED_REFUSALS = new Set([null, 'cyber', 'cryptanalysis', 'general_harms']);

export function anthropicProvider(apiKey: string, baseURL: string): Provider {
  // The SDK's own retries would be calls that no hold covers.
  const client = new Anthropic({ apiKey, baseURL, fetch: fetchOrUnreachable, maxRetries: 0, logLevel: 'off' });
  return {
    name: 'anthropic',
    imageTokens: 8_000,
    send: (request, maxTokens, signal) =>
      attemptAt(request, (watched) => ask(client, watched, maxTokens, signal), reportIn),
    probe: () =>
      client.models.list({ limit: 1 }, { timeout: 10_000 }).then(
        () => null,
        (error: unknown) => faultOf(error, reportIn(error)),
      ),
  };
}

async function ask(client: Anthropic, request: ModelRequest, maxTokens: number, signal: AbortSignal) {
  return readReply(
    await client.messages.create(bodyOf(request, maxTokens), { headers: request.headers, signal }),
    request,
  );
}

function bodyOf(request: ModelRequest, maxTokens: number): Anthropic.MessageCreateParamsStreaming {
  const { model, effort, system, tools, messages } = request;
  return {
    model,
    max_tokens: maxTokens,
    stream: true,
    ...(!NOT_ADAPTIVE.test(model) && { thinking: { type: 'adaptive' }, output_config: { effort } }),
    system,
    tools: tools.map(({ name, description, schema }) => ({ name, description, input_schema: schema })),
    messages: messages.map((message) => ({
      role: message.role,
      content: message.role === 'user' ? message.parts.map(userBlock) : message.parts.map(assistantBlock),
    })),
  };
}

function userBlock(part: UserPart): Anthropic.ContentBlockParam {
  const mark = part.cache && { cache_control: { type: 'ephemeral' as const, ttl: part.cache } };
  switch (part.type) {
    case 'text':
      return { type: 'text', text: part.text, ...mark };
    case 'image': {
      const { mediaType, base64 } = part.image;
      return { type: 'image', source: { type: 'base64', media_type: mediaType, data: base64 }, ...mark };
    }
    case 'result':
      return { type: 'tool_result', tool_use_id: part.callId, content: part.output, is_error: part.failed, ...mark };
  }
}

function assistantBlock(part: ReplyPart): Anthropic.ContentBlockParam {
  if (part.type === 'opaque') return part.block as Anthropic.ContentBlockParam;
  return part.type === 'call' ? { ...part, type: 'tool_use' } : part;
}

interface Draft {
  block: Anthropic.ContentBlock;
  streamed: string;
  signature: string;
}

/** The SDK's own accumulator parses tool input as it goes, and can lose the usage of a truncated reply. */
async function readReply(
  events: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  request: ModelRequest,
): Promise<Reply | null> {
  const drafts: Draft[] = [];
  let opening: Anthropic.Usage | undefined;
  let closing: Anthropic.RawMessageDeltaEvent | undefined;

  for await (const event of events) {
    if (event.type === 'message_start') {
      opening = event.message.usage;
      request.onReplyBegun?.();
    } else if (event.type === 'content_block_start') {
      const block = event.content_block;
      drafts[event.index] = { block, streamed: '', signature: block.type === 'thinking' ? block.signature : '' };
    } else if (event.type === 'content_block_delta') {
      const { delta } = event;
      const draft = drafts[event.index];
      if (!draft) continue;
      if (delta.type === 'text_delta') draft.streamed += delta.text;
      if (delta.type === 'thinking_delta') draft.streamed += delta.thinking;
      if (delta.type === 'input_json_delta') draft.streamed += delta.partial_json;
      if (delta.type === 'signature_delta') draft.signature = delta.signature;
    } else if (event.type === 'message_delta') {
      closing = event;
    }
  }
  return opening && closing ? replyOf(drafts.flatMap(partOf), opening, closing) : null;
}

function replyOf(parts: ReplyPart[], opening: Anthropic.Usage, closing: Anthropic.RawMessageDeltaEvent): Reply | null {
  const { stop_reason: stopReason, stop_details: refusal } = closing.delta;
  if (!stopReason) return null;
  const unbilled =
    refusal && parts.length === 0 && !closing.usage.output_tokens && UNBILLED_REFUSALS.has(refusal.category);
  return {
    parts: refusal?.explanation ? [{ type: 'text', text: refusal.explanation }, ...parts] : parts,
    // A stop reason newer than this code must not let tools run.
    stop: STOPS[stopReason] ?? 'malformed',
    stopReason,
    usage: unbilled ? NO_USAGE : usageOf(opening, closing.usage),
  };
}

function partOf({ block, streamed, signature }: Draft): ReplyPart[] {
  if (block.type === 'text') return [{ type: 'text', text: block.text + streamed }];
  if (block.type === 'redacted_thinking') return [{ type: 'opaque', block }];
  if (block.type === 'tool_use') {
    return [{ type: 'call', id: block.id, name: block.name, input: streamed ? parseArguments(streamed) : block.input }];
  }
  if (block.type !== 'thinking') return [];
  // Thinking that was cut before its signature cannot be sent back.
  return signature
    ? [{ type: 'opaque', block: { type: 'thinking', thinking: block.thinking + streamed, signature } }]
    : [];
}

/** The closing figures are cumulative, but only the opening ones split cache writes by lifetime. */
function usageOf(opening: Anthropic.Usage, closing: Anthropic.MessageDeltaUsage): Usage {
  const written = closing.cache_creation_input_tokens ?? opening.cache_creation_input_tokens ?? 0;
  const cacheWrite1h = Math.min(written, opening.cache_creation?.ephemeral_1h_input_tokens ?? 0);
  return {
    input: closing.input_tokens ?? opening.input_tokens,
    cacheRead: closing.cache_read_input_tokens ?? opening.cache_read_input_tokens ?? 0,
    cacheWrite5m: written - cacheWrite1h,
    cacheWrite1h,
    output: closing.output_tokens,
  };
}

function reportIn(error: unknown): Reported | null {
  if (!(error instanceof APIError) || !(error.status || error.error)) return null;
  const { status, message, type, errorCode, headers } = error;
  return { status, message, labels: [type, errorCode], headers };
}
