import { z } from 'zod';
import { argumentsOf, type Wire } from './wire.ts';

const message = z.looseObject({
  role: z.string(),
  content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]).nullish(),
  tool_calls: z.array(z.object({ function: z.object({ arguments: z.string() }) })).default([]),
});
const request = z.object({
  model: z.string(),
  max_tokens: z.int().optional(),
  max_completion_tokens: z.int().optional(),
  stream: z.literal(true),
  tools: z.array(z.unknown()).default([]),
  messages: z.array(message),
});

function readable({ content, tool_calls: calls }: z.infer<typeof message>): string {
  const texts = Array.isArray(content) ? content.map(({ text }) => text) : [content];
  return [...texts, ...calls.map((call) => call.function.arguments)].filter(Boolean).join('\n');
}

const frame = (value: object) => `data: ${JSON.stringify(value)}\n\n`;

/** OpenAI's Chat Completions, which caches without being asked. */
export const chatWire: Wire = {
  chargesForWrites: false,
  errorFrame: frame({ error: { type: 'server_error', message: 'Scripted error.' } }),

  parse(body) {
    const { model, tools, messages, ...limits } = request.parse(body);
    const sinceReply = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
    return {
      model,
      maxTokens: limits.max_completion_tokens ?? limits.max_tokens ?? Infinity,
      repliesSoFar: messages.filter(({ role }) => role === 'assistant').length,
      text: messages.map(readable).join('\n'),
      results: sinceReply.filter(({ role }) => role === 'tool').map(readable),
      segments: [tools, ...messages].map((content) => ({ content: JSON.stringify(content), keep: '5m' })),
    };
  },

  frames(reply) {
    const { id, model, usage, text, tools = [] } = reply;
    const chunk = (fields: object) =>
      frame({ id: `chatcmpl-${id}`, object: 'chat.completion.chunk', created: 0, model, ...fields });
    const delta = (fields: object, reason: string | null = null) =>
      chunk({ choices: [{ index: 0, delta: fields, finish_reason: reason }] });
    const promptTokens = usage.input + usage.cacheRead;
    return [
      delta({ role: 'assistant', content: '' }),
      ...(text ? [delta({ content: text })] : []),
      ...tools.flatMap(([name], index) => [
        delta({
          tool_calls: [{ index, id: `call_${id}_${index}`, type: 'function', function: { name, arguments: '' } }],
        }),
        delta({ tool_calls: [{ index, function: { arguments: argumentsOf(reply, index) } }] }),
      ]),
      delta({}, reply.truncated ? 'length' : (reply.stop ?? (tools.length > 0 ? 'tool_calls' : 'stop'))),
      chunk({
        choices: [],
        usage: {
          prompt_tokens: promptTokens,
          completion_tokens: usage.output,
          total_tokens: promptTokens + usage.output,
          prompt_tokens_details: { cached_tokens: usage.cacheRead },
        },
      }),
      'data: [DONE]\n\n',
    ];
  },
};
