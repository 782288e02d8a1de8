import { z } from 'zod';
import { argumentsOf, type Wire, type WireReply } from './wire.ts';

const block = z.looseObject({
  type: z.string(),
  text: z.string().optional(),
  content: z.unknown().optional(),
  input: z.unknown().optional(),
  cache_control: z.object({ ttl: z.enum(['5m', '1h']).default('5m') }).optional(),
});
const blocks = z.preprocess(
  (value) => (typeof value === 'string' ? [{ type: 'text', text: value }] : value),
  z.array(block),
);
const request = z.object({
  model: z.string(),
  max_tokens: z.int(),
  stream: z.literal(true),
  system: blocks.default([]),
  tools: z.array(z.looseObject({ cache_control: block.shape.cache_control })).default([]),
  messages: z.array(z.object({ role: z.string(), content: blocks })),
});

function readable({ text, content, input }: z.infer<typeof block>): string {
  if (content) return blocks.parse(content).map(readable).join('\n');
  return text ?? (input ? JSON.stringify(input) : '');
}

const event = (type: string, fields: object = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;

/** Anthropic's Messages API. */
export const messagesWire: Wire = {
  chargesForWrites: true,
  errorFrame: event('error', { error: { type: 'overloaded_error', message: 'Scripted error.' } }),

  parse(body) {
    const { model, max_tokens: maxTokens, system, tools, messages } = request.parse(body);
    const said = [...system, ...messages.flatMap(({ content }) => content)];
    return {
      model,
      maxTokens,
      repliesSoFar: messages.filter(({ role }) => role === 'assistant').length,
      text: said.map(readable).join('\n'),
      results: (messages.at(-1)?.content ?? []).filter(({ type }) => type === 'tool_result').map(readable),
      segments: [...tools, ...said].map(({ cache_control: mark, ...content }) => ({
        content: JSON.stringify('source' in content ? 'image' : content),
        keep: mark?.ttl,
      })),
    };
  },

  frames(reply) {
    const { id, model, usage, tools = [] } = reply;
    const input = {
      input_tokens: usage.input,
      cache_read_input_tokens: usage.cacheRead,
      cache_creation_input_tokens: usage.cacheWrite5m + usage.cacheWrite1h,
    };
    const split = { ephemeral_5m_input_tokens: usage.cacheWrite5m, ephemeral_1h_input_tokens: usage.cacheWrite1h };
    const opening = { ...input, cache_creation: split, output_tokens: 0 };
    const stopReason = reply.truncated ? 'max_tokens' : (reply.stop ?? (tools.length > 0 ? 'tool_use' : 'end_turn'));
    return [
      event('message_start', {
        message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage: opening },
      }),
      ...contentOf(reply).flatMap(({ start, delta }, index) => [
        event('content_block_start', { index, content_block: start }),
        event('content_block_delta', { index, delta }),
        event('content_block_stop', { index }),
      ]),
      event('message_delta', { delta: { stop_reason: stopReason }, usage: { ...input, output_tokens: usage.output } }),
      event('message_stop'),
    ];
  },
};

function contentOf(reply: WireReply): { start: object; delta: object }[] {
  const { id, text, tools = [] } = reply;
  return [
    {
      start: { type: 'thinking', thinking: '', signature: '' },
      delta: { type: 'signature_delta', signature: `signed-${id}` },
    },
    ...(text ? [{ start: { type: 'text', text: '' }, delta: { type: 'text_delta', text } }] : []),
    ...tools.map(([name], index) => ({
      start: { type: 'tool_use', id: `toolu_${id}_${index}`, name, input: {} },
      delta: { type: 'input_json_delta', partial_json: argumentsOf(reply, index) },
    })),
  ];
}
