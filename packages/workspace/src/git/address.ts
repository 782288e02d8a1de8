import { isAbsolute } from 'node:path';
import { unescape } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import { SetupError } from '../setup-error.ts';

export type Address =
  | { kind: 'path' | 'ssh' | 'git'; location: string }
  | { kind: 'http'; location: string; origin: string; username: string; password: string };

const SCP_STYLE = /^(?:\w[\w.+-]*@)?(?:\w[\w.-]*|\[[\da-f:]+\]):(?![:-]|\/\/)\S/i;

/** `location` is safe to show and to hand to git: it holds no password, and is neither an option nor a command. */
export function parseAddress(given: string): Address {
  const text = given.trim();
  if (/\p{Cc}/u.test(text)) throw notAnAddress();
  if (isAbsolute(text)) return { kind: 'path', location: text };
  if (SCP_STYLE.test(text)) return { kind: 'ssh', location: text };
  if (!URL.canParse(text)) throw notAnAddress();

  const url = new URL(text);
  if (url.protocol === 'file:' && !url.host) return { kind: 'path', location: fileURLToPath(url) };
  if (!/^[\w[]/.test(url.hostname)) throw notAnAddress();
  if (url.protocol === 'git:') return { kind: 'git', location: url.href };
  if (url.protocol === 'ssh:' && /^(\w[\w.+-]*)?$/.test(url.username)) {
    url.password = '';
    return { kind: 'ssh', location: url.href };
  }
  if (url.protocol !== 'https:' && url.protocol !== 'http:') throw notAnAddress();
  const [username, password] = [unescape(url.username), unescape(url.password)];
  return { kind: 'http', location: url.origin + url.pathname, origin: url.origin, username, password };
}

const notAnAddress = () =>
  new SetupError(
    'That is not a repository address: give an absolute path, an https:// or ssh:// URL, or user@host:path.',
  );

/** Git's rules for the name of a branch. */
export const isBranchName = (name: string): boolean =>
  name.length > 0 && !/[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/\/|^[-/.]|\/\.|\.lock(\/|$)|[/.]$/u.test(name);
