import type { GateFailure, SuiteTrust, TestCounts } from './evidence.ts';
import type { SettingsLayer } from './settings.ts';

/** One question that a repository's gates were asked, with no model involved. */
export interface Trial {
  name: 'base' | 'known_bad' | 'hang' | 'feedback';
  outcome: 'passed' | 'failed' | 'skipped';
  /** One sentence. A failed trial's names the remedy. */
  summary: string;
}

/** What a repository's check was run on. `commit` is empty when the repository could not be read. */
export interface CheckSubject {
  commit: string;
  /** The commands that were run, from whichever source. */
  commands: { setup: string | null; test: string | null; checks: string[] };
  detected: SettingsLayer;
  /** What capstan.yml says. */
  file: SettingsLayer;
}

export interface CheckOutcome {
  /** No trial failed. */
  ok: boolean;
  trust: SuiteTrust;
  /** The base commit's counts. All are zero when the runner gave no result for each test. */
  tests: TestCounts;
  /** The tests and checks that fail on the base commit. */
  failures: GateFailure[];
  /** Too many tests fail for a ticket to start until a person acknowledges them. */
  needsAcknowledgement: boolean;
  trials: Trial[];
  durationMs: number;
}

/** The test of the grader: whether this repository's gates can tell a good change from a bad one. */
export type RepositoryCheck = CheckSubject & CheckOutcome;
