import type { ChangedFile, Settings } from '@capstan/core';
import picomatch from 'picomatch';
import { isLockFile, isManifest, isUninstalledManifest } from '../manifests/paths.ts';

/** A file that runners take for tests by its name alone. */
export const TEST_FILE =
  /[._-](test|spec)\.\w+$|(^|\/)(test[_-][^/]*|tests?)\.(py|[cm]?[jt]sx?|rb|sh|rs)$|(Tests?|IT)\.(java|kt|php|cs)$/;

const BUILT = /(^|\/)(dist|__generated__)\/|^vendor\/|\.min\.(js|css)$|\.(js|css)\.map$|\.pb\.go$|_pb2(_grpc)?\.pyi?$/;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|__snapshots__|__mocks__|testdata|e2e)\/|(^|\/)conftest\.py$/;
const BINARY = /\.(png|jpe?g|gif|webp|avif|ico|pdf|zip|gz|tgz|jar|woff2?|ttf|otf|mp[34]|wasm|so|dll|exe|bin)$/i;
const NOTICE =
  /(^|\/)(readme|licen[cs]e|changelog|changes|contributing|authors|notice|copying)(\.(md|markdown|rst|txt|adoc))?$/i;
const PROSE = /\.(md|markdown|rst|adoc)$/i;
const IN_DOCS = /^(docs?|documentation)\/.*\.(md|mdx|rst|adoc|txt|png|jpe?g|gif|webp|svg|pdf)$/i;
/** Markdown among the code is often something that the program loads. */
const CODE_FOLDER = /(^|\/)(src|lib|prompts|templates)\//;

export function classifyPath(path: string, settings: Pick<Settings, 'generated'>): ChangedFile['kind'] {
  if (isLockFile(path) || BUILT.test(path) || matches(path, settings.generated)) return 'generated';
  if (isManifest(path) || isUninstalledManifest(path)) return 'manifest';
  if (NOTICE.test(path) || IN_DOCS.test(path)) return 'docs';
  if (TEST_FILE.test(path) || TEST_FOLDER.test(path)) return 'test';
  if (PROSE.test(path) && !CODE_FOLDER.test(path)) return 'docs';
  return BINARY.test(path) ? 'binary' : 'source';
}

export const isProtected = (path: string, settings: Pick<Settings, 'protected'>): boolean =>
  matches(path, settings.protected);

const matchers = new WeakMap<string[], picomatch.Matcher>();

/** As in .gitignore, a folder covers what is in it, and a pattern with no slash matches at any depth. */
function matches(path: string, patterns: string[]): boolean {
  const matcher = matchers.get(patterns) ?? matcherOf(patterns);
  matchers.set(patterns, matcher);
  return matcher(path);
}

function matcherOf(patterns: string[]): picomatch.Matcher {
  const exceptions = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  const globs = patterns.filter((pattern) => !pattern.startsWith('!')).flatMap(globsOf);
  return picomatch(globs, { dot: true, ignore: exceptions.flatMap(globsOf) });
}

function globsOf(pattern: string): string[] {
  const trimmed = pattern.replace(/\/$/, '');
  const glob = trimmed.includes('/') ? trimmed.replace(/^\.?\//, '') : `**/${trimmed}`;
  return [glob, `${glob}/**`];
}

/** Rust keeps unit tests at the end of the file that they test. Empty for any other text. */
export const rustTestsIn = (text: string | null): string => text?.split('#[cfg(test)]').slice(1).join('') ?? '';
