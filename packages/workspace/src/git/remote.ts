import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Layout } from '../disk/layout.ts';
import { runProgram, type ProgramOptions, type ProgramResult } from '../program.ts';
import { SetupError } from '../setup-error.ts';
import { isBranchName, parseAddress, type Address } from './address.ts';
import { withCredentials, type Credentials } from './credentials.ts';
import { INERT, objectId } from './git.ts';
import { explainFault } from './remote-faults.ts';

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

const tipsIn = (listing: string) =>
  new Map([...listing.matchAll(/^(\w{40})\trefs\/heads\/(.+)$/gm)].map(([, sha = '', name = '']) => [name, sha]));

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
    const listing = await this.#list('--symref', signal);
    const tips = tipsIn(listing);
    if (tips.size === 0)
      throw new SetupError(`${this.location} is empty: make a first commit on a branch, then retry.`);
    return { tips, defaultBranch: this.#defaultBranch(listing, tips) };
  }

  /** Only with `--heads` does the server leave out its other refs, of which a forge has one for each pull request. */
  async tips(signal?: AbortSignal): Promise<Map<string, string>> {
    return tipsIn(await this.#list('--heads', signal));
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

  async #list(flag: string, signal?: AbortSignal): Promise<string> {
    const args = ['ls-remote', flag, '--', this.location, 'HEAD', 'refs/heads/*'];
    const result = await this.#git(args, { signal, timeoutMs: 120_000 });
    if (result.exitCode !== 0) throw this.#explain(result);
    const listing = result.stdout.toString();
    if (/^[0-9a-f]{64}\t/m.test(listing)) {
      throw new SetupError(`${this.location} uses SHA-256 object names: Capstan needs a SHA-1 repository.`);
    }
    return listing;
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

  #explain(result: ProgramResult): SetupError {
    return explainFault(result, this.#address, this.#given.credentials);
  }
}
