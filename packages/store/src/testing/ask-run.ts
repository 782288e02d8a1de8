import { once } from 'node:events';
import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { inject } from 'vitest';

/** Asks the global set-up for something that all test files share. */
export async function askRun(name: 'cluster' | 'bundle'): Promise<string> {
  const [response] = await once(get({ socketPath: inject('runSocket'), path: `/${name}`, agent: false }), 'response');
  const answer = await text(response);
  if (response.statusCode !== 200) throw new Error(answer);
  return answer;
}
