import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Layout } from '../disk/layout.ts';
import { runProgram, type ProgramOptions, type ProgramResult } from '../program.ts';
import { SetupError } from '../setup-error.ts';
import { isBranchName, parseAddress, type Address } from './address.ts';
import { withCredentials, type Credentials } from './credentials.ts';
import { INERT, objectId } from './git.ts';

export interface Branches {
  defaultBranch: string;
  tips: Map<string, string>;
}

/** A push to a path runs the receiving side here, with that repository's hooks unless they are turned off. */
const LOCAL_RECEIVER = `git ${[
  ...INERT.map((setting) => setting.join('=')),
  'receive.autogc=false',
  'receive.denyCurrentBranch=refuse',
  'core.alternateRefsCommand=true',
]
  .map((setting) => `-c ${setting}`)
  .join(' ')} receive-pack`;

const CAUSES: [RegExp, (location: string) => string][] = [
  [/No space left on device/, () => "The worker's disk is full: free some space, then retry."],
  [
    /dubious ownership/,
    (at) => `${at} belongs to another user: run Capstan as its owner, or add it to git's safe.directory.`,
  ],
  [
    /Host key verification failed/,
    (at) => `The SSH host key of ${at} is unknown or has changed: check it and add it to known_hosts.`,
  ],
  [
    /Authentication failed|could not read (Username|Password)|Permission denied \(|Permission to .* denied|error: 40[13]/,
    (at) =>
      `${at} refused the credentials: store a token or SSH key that has access, or mend the worker's git credentials.`,
  ],
  [
    /not appear to be a git repository|not a git repository|repository .*not found/i,
    (at) => `There is no git repository at ${at}: check the address and, if it is private, the credentials.`,
  ],
  [
    /branch is currently checked out/,
    (at) => `The ticket's branch is checked out in ${at}: switch to another branch there, then retry.`,
  ],
  [/remote rejected/, (at) => `${at} rejected the push: allow Capstan to push capstan/* branches, then retry.`],
];

/** The user's repository. Nothing else in Capstan contacts it. */
export class Remote {
  readonly #given: { address: string; credentials?: Credentials };
  readonly #layout: Layout;
  readonly #gitDir: string;

  constructor(given: { address: string; credentials?: Credentials }, layout: Layout, gitDir: string) {
    this.#given = given;
    this.#layout = layout;
    this.#gitDir = gitDir;
  }

  get #address(): Address {
    return parseAddress(this.#given.address);
  }

  get location(): string {
    return this.#address.location;
  }

  async branches(signal?: AbortSignal): Promise<Branches> {
    const args = ['ls-remote', '--symref', '--', this.location, 'HEAD', 'refs/heads/*'];
    const result = await this.#git(args, { signal, timeoutMs: 120_000 });
    if (result.exitCode !== 0) throw this.#explain(result);

    const listing = result.stdout.toString();
    if (/^[0-9a-f]{64}\t/m.test(listing)) {
      throw new SetupError(`${this.location} uses SHA-256 object names: Capstan needs a SHA-1 repository.`);
    }
    const tips = new Map<string, string>();
    for (const [, sha = '', name = ''] of listing.matchAll(/^(\w{40})\trefs\/heads\/(.+)$/gm)) tips.set(name, sha);
    if (tips.size === 0)
      throw new SetupError(`${this.location} is empty: make a first commit on a branch, then retry.`);
    return { tips, defaultBranch: this.#defaultBranch(listing, tips) };
  }

  /** Brings objects and writes no ref, so any number of fetches can run at once. */
  async fetch(commits: string[], signal?: AbortSignal): Promise<void> {
    const flags = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--update-shallow'];
    const options = { input: commits.map((sha) => `${sha}\n`).join(''), signal, timeoutMs: 3_600_000 };
    const attempt = () => this.#git(['fetch', ...flags, '--stdin', '--', this.location], options);
    let result = await attempt();
    if (result.stderr.includes('shallow.lock')) {
      // The one lock that git still takes. It is held for a moment, so after a pause its holder is done or dead.
      await setTimeout(2000, undefined, { signal });
      await rm(join(this.#gitDir, 'shallow.lock'), { force: true });
      result = await attempt();
    }
    if (result.exitCode !== 0) throw this.#explain(result);
  }

  async push(sha: string, branch: string, signal?: AbortSignal): Promise<'pushed' | 'moved'> {
    if (!branch.startsWith('capstan/') || !isBranchName(branch)) {
      throw new Error(`Capstan pushes only its own branches, and ${JSON.stringify(branch)} is not one`);
    }
    const flags = ['--porcelain', '--no-verify', '--no-follow-tags', '--no-recurse-submodules'];
    if (this.#address.kind === 'path') flags.push(`--receive-pack=${LOCAL_RECEIVER}`);
    const refspec = `${objectId(sha)}:refs/heads/${branch}`;
    const result = await this.#git(['push', ...flags, '--', this.location, refspec], { signal });
    if (result.exitCode === 0) return 'pushed';
    const lostRace = /but expected|reference already exists|incorrect old value|\.lock': File exists/;
    if (result.stdout.includes('[rejected]') || lostRace.test(result.stderr + result.stdout.toString())) return 'moved';
    throw this.#explain(result);
  }

  #defaultBranch(listing: string, tips: Map<string, string>): string {
    const named = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1];
    const candidates = [...tips.keys()].filter((name) => !name.startsWith('capstan/'));
    // HEAD may be detached, name a branch that was never pushed, or rest on a ticket's branch that someone is trying.
    const branch = [named, 'main', 'master'].find((name) => name && candidates.includes(name));
    const found = branch ?? (candidates.length === 1 ? candidates[0] : undefined);
    if (found) return found;
    throw new SetupError(`${this.location} has no default branch: point its HEAD at one of its own branches.`);
  }

  #git(args: string[], options: ProgramOptions): Promise<ProgramResult> {
    const access = { address: this.#address, credentials: this.#given.credentials, layout: this.#layout };
    return withCredentials(access, (env) =>
      runProgram('git', args, { ...options, env: { ...env, GIT_DIR: this.#gitDir } }),
    );
  }

  #explain({ stderr, stdout }: ProgramResult): SetupError {
    const address = this.#address;
    const secrets = Object.values(this.#given.credentials ?? {});
    if (address.kind === 'http') secrets.push(address.password, address.username.length > 16 ? address.username : '');
    const details = secrets
      .map((secret) => secret.trim())
      .filter(Boolean)
      .reduce((text, secret) => text.replaceAll(secret, '[secret]'), stderr + stdout.toString())
      .replaceAll(/\/\/[^/\s@]+@/g, '//');
    const cause = CAUSES.find(([pattern]) => pattern.test(details))?.[1](address.location);
    const fallback = `Git could not reach ${address.location}: check the address and the worker's network, then retry.`;
    return new SetupError(cause ?? fallback, details.slice(0, 2000));
  }
}
