import { totalmem } from 'node:os';
import type { Limits, RunResult } from './supervise.ts';
import type { Toolchains } from './toolchains.ts';

export type SandboxKind = 'bubblewrap' | 'none';

export interface Folders {
  /** The working folder. */
  tree: string;
  home: string;
  scratch: string;
  tmp: string;
}

/** A shared folder that a command sees at `at`. Its changes go to `upper`, and `lower` is never written. */
export interface Overlay {
  lower: string;
  upper: string;
  work: string;
  at: string;
}

export interface Job {
  command: string;
  /** On the host. All are writable. */
  folders: Folders;
  /** Shown read-only as the working folder's `.git`. */
  gitFolder?: string;
  overlays?: Overlay[];
  /** When present, the command has the machine's network and can read these certificate files. */
  network?: { certificates: string[] };
  env: Record<string, string>;
  stdin?: string | Buffer;
  limits: Limits;
  signal?: AbortSignal;
}

export interface Sandbox {
  kind: SandboxKind;
  canOverlay: boolean;
  toolchains: Toolchains;
  /** Where a command finds these host folders. */
  view(folders: Folders): Folders;
  run(job: Job): Promise<RunResult>;
}

export const DEFAULT_LIMITS = {
  memoryBytes: Math.min(8 * 2 ** 30, Math.floor(totalmem() * 0.75)),
  processes: 1024,
  spareDiskBytes: 512 * 2 ** 20,
  outputBytes: 12_000,
};

/** A command's whole environment starts from this. Nothing is inherited from the worker. */
export const baseEnvironment = (toolchains: Toolchains, { home, tmp }: Folders): Record<string, string> => ({
  ...toolchains.env,
  HOME: home,
  TMPDIR: tmp,
  USER: 'capstan',
  LANG: 'C.UTF-8',
  CI: 'true',
  // NO_COLOR would fail the tests of programs that honour it. Colour is stripped from the output instead.
  TERM: 'dumb',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GIT_TERMINAL_PROMPT: '0',
  DO_NOT_TRACK: '1',
});
