import { followProxyVariables } from '@capstan/workspace/proxy';
import { printFailure } from '../output.ts';
import { partEnvironment } from './environment.ts';
import { openHome } from './home.ts';
import { openSession } from './session.ts';

export interface Connection {
  /** The server's address, with no trailing slash. The API is under `/api/v1`. */
  url: string;
  token: string;
  /** Call it in a `finally`: the command cannot end before. If this was the last client, a temporary stack stops. */
  release(): Promise<void>;
}

/** Reaches `CAPSTAN_URL`, or the stack that runs for this home, or else a temporary one. */
export async function connect({ needsWorker }: { needsWorker: boolean }): Promise<Connection> {
  const remote = process.env.CAPSTAN_URL?.trim();
  if (remote) await followProxyVariables();
  if (remote) return remoteConnection(remote);

  const session = await openSession(openHome(), { kind: 'client', needsWorker, environment: partEnvironment() });
  let released = false;
  void session.ended.then((reason) => {
    if (released) return;
    // Whatever the command is waiting for can no longer come.
    printFailure(reason ?? 'Capstan stopped. Run the command again.', process.argv.includes('--json'));
    process.exit(1);
  });
  return {
    url: session.reply.url,
    token: session.reply.token,
    release() {
      released = true;
      return session.leave();
    },
  };
}

function remoteConnection(url: string): Connection {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Error("CAPSTAN_URL is not a web address. Give the dashboard's, such as https://capstan.example.com.");
  }
  const token = process.env.CAPSTAN_TOKEN?.trim();
  if (!token) throw new Error("CAPSTAN_URL is set but CAPSTAN_TOKEN is not. Make a token in the dashboard's settings.");
  return { url: url.replace(/\/+$/, ''), token, release: async () => {} };
}
