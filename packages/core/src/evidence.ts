/** What Capstan itself observed about a commit. No model reports any of it. */

export interface TestCounts {
  passed: number;
  failed: number;
  skipped: number;
}

export interface GateFailure {
  gate: 'dependencies' | 'conflicts' | 'secrets' | 'checks' | 'tests' | 'checker' | 'hidden';
  /** The test's name, or the command when there is no result for each test. */
  name: string;
  /** False when `name` is not the name of one test. */
  isTest: boolean;
  location: string | null;
  /** What a coder needs to act: the message, the values, source lines or output. */
  detail: string;
  /** The runner said nothing that could be acted on, so `detail` holds source lines instead. */
  emptySignal: boolean;
  /** Package sources that are fetched only once a person has approved `key`, which stands for the change's package lists. */
  unapproved?: { key: string; sources: string[] };
}

/** Whether a passing run of a repository's test command shows anything. */
export type SuiteTrust = 'trusted' | 'no_command' | 'no_tests' | 'cannot_fail';

export interface GateReport {
  /** `quick` when only the quick command ran, so the whole suite is still owed. */
  scope: 'quick' | 'full';
  /** Those that the change is blamed for. The gates pass when there are none. */
  failures: GateFailure[];
  /** Null when the runner gave no result for each test. */
  counts: TestCounts | null;
  /** Failing on the base too. */
  inherited: string[];
  /** Failed, then passed, on this commit. */
  flaky: string[];
  /** Ran on the base and are now gone or skipped. */
  missing: string[];
  durationMs: number;
}

export interface ChangedFile {
  path: string;
  /** The old path of a renamed file. */
  from?: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  kind: 'source' | 'test' | 'docs' | 'manifest' | 'generated' | 'binary';
  added: number;
  removed: number;
}

/** What a diff against the base does. */
export interface ChangeFacts {
  files: ChangedFile[];
  docsOnly: boolean;
  /** Existing test files whose lines were changed or removed. */
  changedTests: string[];
  /** Skip and focus markers that the diff adds, and test files and assertions that it removes. */
  disabledTests: string[];
  /** Changes to how tests are run, capstan.yml among them, and new lines of code that reach into the runner. */
  runnerChanges: string[];
  protectedPaths: string[];
  /** New packages and package sources. A new version of a known package is not one. */
  newDependencies: string[];
}

/** The base commit's test run, as far as the rules and prompts need it. */
export interface BaseSummary {
  trust: SuiteTrust;
  counts: TestCounts | null;
  failing: string[];
  durationMs: number;
}

export const failingTests = (failures: GateFailure[]): string[] =>
  [...new Set(failures.filter(({ isTest }) => isTest).map(({ name }) => name))].sort();
