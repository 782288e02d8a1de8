import OpenAI, { APIError } from 'openai';
import { attemptAt, faultOf, fetchOrUnreachable, type Reported } from './faults.ts';
import { askChat } from './openai-chat.ts';
import { askResponses } from './openai-responses.ts';
import type { Provider } from './provider.ts';

export const OPENAI_PREFIX = 'openai/';

/** OpenAI's current models take tools only through Responses. Other servers share Chat Completions. */
export const apiAt = (baseURL: string): 'responses' | 'chat' =>
  /\.(openai|azure)\.com$/.test(new URL(baseURL).hostname) ? 'responses' : 'chat';

/** A local server may need no key. */
export function openaiProvider(apiKey: string | null, baseURL: string, api: ReturnType<typeof apiAt>): Provider {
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
  const ask = api === 'responses' ? askResponses : askChat;
  return {
    name: 'openai',
    imageTokens: 50_000,
    send(request, maxTokens, signal) {
      const model = request.model.slice(OPENAI_PREFIX.length);
      return attemptAt({ ...request, model }, (watched) => ask(client, watched, maxTokens, signal), reportIn);
    },
    probe: () =>
      client.models.list({ timeout: 10_000 }).then(
        () => null,
        (error: unknown) => faultOf(error, reportIn(error)),
      ),
  };
}

function reportIn(error: unknown): Reported | null {
  if (!(error instanceof APIError) || !(error.status || error.error)) return null;
  const { status, message, type, code, headers } = error;
  return { status, message, labels: [type, code], headers };
}
