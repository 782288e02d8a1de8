import { posix } from 'node:path';
import { ApiError } from './errors.ts';

const SCP_LIKE = /^(\w[\w.-]*@)?\w[\w.-]*:(?!:|\/\/|-)\S+$/;
const PROTOCOLS = ['https:', 'http:', 'ssh:', 'git:'];
/** A long name before the `@` is a token. A short one is an account, as in Bitbucket's and Azure's addresses. */
const SHORTEST_TOKEN = 20;

/** One spelling for each address, with any token taken out of it. Messages never repeat what was given. */
export function parseAddress(given: string): { address: string; token?: string } {
  if (/\p{Cc}|\u2400/u.test(given)) throw unusable();
  if (given.startsWith('/')) return { address: tidyPath(given) };
  if (SCP_LIKE.test(given) && !/^[^/]*:[^/]*@/.test(given)) return { address: given.replace(/\/+$/, '') };
  if (!URL.canParse(given)) throw unusable();

  const url = new URL(given);
  if (url.protocol === 'file:' && !url.host) return parseAddress(decoded(url.pathname));
  if (!PROTOCOLS.includes(url.protocol) || !/^[\w[]/.test(url.host) || url.username.startsWith('-')) throw unusable();
  if (url.search || url.hash) throw new ApiError(400, "Give the repository's clone address, with no ? or # part.");

  const web = url.protocol.startsWith('http');
  if (!web && url.password) throw new ApiError(400, 'SSH takes no password. Leave it out, and store an SSH key.');
  const nameIsToken = web && url.username.length >= Math.max(SHORTEST_TOKEN, url.password.length);
  const token = decoded(nameIsToken ? url.username : url.password);
  url.password = '';
  if (nameIsToken || url.username === 'x-access-token') url.username = '';
  return { address: url.href.replace(/\/+$/, ''), ...(token && { token }) };
}

const tidyPath = (path: string) => posix.resolve(path).replace(/(?<=.)\/\.git$/, '');

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw new ApiError(400, 'The address has a stray %. Write it as %25.');
  }
}

const unusable = () =>
  new ApiError(
    400,
    'That is not the address of a repository. Give an absolute path such as /srv/git/app, ' +
      'or a URL such as https://github.com/owner/app or git@github.com:owner/app.git.',
  );
