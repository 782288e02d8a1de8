import { once } from 'node:events';
import { createServer } from 'node:net';
import { freePort } from '@capstan/store/cluster';
import { InvalidArgumentError, Option } from 'commander';

export const LOOPBACK = '127.0.0.1';

export function portOption(): Option {
  return new Option('--port <number>', "the dashboard's port; 0 takes any free one").default(4400).argParser((text) => {
    if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
    throw new InvalidArgumentError('A port is a whole number from 0 to 65535.');
  });
}

/** The port to give the web server, once it is known to be free. */
export async function usablePort(port: number, host = LOOPBACK): Promise<number> {
  if (port === 0) return freePort();
  const probe = createServer().listen(port, host);
  await once(probe, 'listening').catch((cause: NodeJS.ErrnoException) => {
    const problems: Record<string, string> = {
      EADDRINUSE: `Port ${port} is in use by another program. Stop that program, or choose another port with --port.`,
      EACCES: `Only root may listen on port ${port}. Choose one above 1023 with --port.`,
    };
    throw new Error(problems[cause.code ?? ''] ?? `Cannot listen on ${host}:${port} (${cause.message}).`, { cause });
  });
  await once(probe.close(), 'close');
  return port;
}
