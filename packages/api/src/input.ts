import { storable } from '@capstan/store/json';
import type { Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { z } from 'zod';
import type { Endpoint } from './contract/endpoint.ts';
import { ApiError } from './errors.ts';
import { REQUEST_BYTES } from './limits.ts';

const FAULTS_NAMED = 10;

export async function readInput(endpoint: Endpoint, http: Context) {
  await limitSize(http, endpoint.maxBodyBytes ?? REQUEST_BYTES);
  const params = Object.entries<string>(http.req.param()).map(([name, value]) => [name, storable(value)]);
  const query = Object.entries(http.req.queries()).map(([name, values]) => [
    name,
    values.length === 1 ? values.map(storable)[0] : values.map(storable),
  ]);
  return {
    params: endpoint.params && checked(endpoint.params, Object.fromEntries(params)),
    query: endpoint.query && checked(endpoint.query, Object.fromEntries(query)),
    body: endpoint.body && checked(endpoint.body, parseJson(await http.req.text())),
  };
}

async function limitSize(http: Context, maxSize: number): Promise<void> {
  const onError = () => {
    throw new ApiError(413, `The request is larger than its limit of ${maxSize / 2 ** 20} MiB. Send less at once.`);
  };
  await bodyLimit({ maxSize, onError })(http, async () => {});
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text || '{}', (_, value: unknown) => (typeof value === 'string' ? storable(value) : value));
  } catch {
    throw new ApiError(400, 'The body of the request is not valid JSON.');
  }
}

function checked(schema: z.ZodType, value: unknown): unknown {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const fields = result.error.issues
    .slice(0, FAULTS_NAMED)
    .map(({ path, message }) => ({ path: path.map(String).join('.'), message: message.slice(0, 500) }));
  const sentences = fields.map(({ path, message }) => `${path && `${path}: `}${message}.`);
  throw new ApiError(400, sentences.join(' '), fields);
}
