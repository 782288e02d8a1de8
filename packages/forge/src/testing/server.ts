import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface Received {
  method: string;
  url: string;
  headers: Record<string, string>;
  body: string;
  status?: number;
}

/** A loopback server that keeps what it was sent, and lasts for one test. */
export async function startServer(answer: (request: Received) => Response | Promise<Response>) {
  const received: Received[] = [];
  async function respond(request: IncomingMessage, response: ServerResponse) {
    const one = {
      method: request.method,
      url: request.url,
      headers: request.headers,
      body: await text(request),
    } as Received;
    received.push(one);
    const answered = await answer(one);
    one.status = answered.status;
    response.writeHead(answered.status, Object.fromEntries(answered.headers));
    response.end(Buffer.from(await answered.arrayBuffer()));
  }
  const server = createServer((request, response) => void respond(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, received, close };
}

/** One transparent pixel. */
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==',
  'base64',
);
