import { WrongKeyError } from '@capstan/store';
import type { Context } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Logger } from 'pino';
import { ApiError } from './errors.ts';
import { TooManyRequests } from './limits.ts';

const DISK_FULL = /No space left on device|ENOSPC/;
const DATABASE_DOWN =
  /Can't reach database|ECONNREFUSED|ECONNRESET|[Cc]onnection terminated|terminating connection|closed the connection|database system is/;

export function failureResponse(error: unknown, http: Context, log: Logger): Response {
  const { status, message, fields } = error instanceof ApiError ? error : unforeseen(error, log);
  if (error instanceof TooManyRequests) http.header('retry-after', String(error.waitSeconds));
  if (status === 401) http.header('www-authenticate', 'Bearer');
  return http.json({ error: { message, fields } }, status as ContentfulStatusCode);
}

function unforeseen(error: unknown, log: Logger): ApiError {
  if (error instanceof WrongKeyError) return new ApiError(409, error.message);
  const { name, message, stack = '' } = error instanceof Error ? error : new Error(String(error));
  // Prisma quotes a query's arguments above the last line of its message.
  const cause = message.trim().split('\n').at(-1);
  log.error({ error: name, cause, stack: stack.match(/^\s+at .*/gm)?.map((line) => line.trim()) }, 'request failed');
  if (DISK_FULL.test(message)) return new ApiError(507, "The database's disk is full. Free some space and try again.");
  if (DATABASE_DOWN.test(message)) return new ApiError(503, 'The database does not answer. Try again in a moment.');
  return new ApiError(500, "Capstan failed to handle the request. The server's log has the cause.");
}
