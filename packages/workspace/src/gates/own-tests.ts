import type { GateFailure, TestCounts } from '@capstan/core';
import { explainFailures } from '../reports/feedback.ts';
import { countTests, type TestResult } from '../reports/report.ts';
import type { BaseRun } from './base-run.ts';
import { commandFailure, faultOf } from './run-fault.ts';
import type { Site, TestRun } from './test-run.ts';

/** The results that come from these files, in a run that may hold the repository's other tests too. */
export async function resultsFrom(paths: string[], { tree }: Site, run: TestRun, base: BaseRun): Promise<TestResult[]> {
  const tests = run.report?.tests ?? [];
  const texts = (await Promise.all(paths.map((path) => tree.read(path)))).join('\n');
  const onBase = new Set(base.tests?.map(({ name }) => name));
  return tests.filter(({ file, name, title, outcome }) => {
    if (file && tree.has(file)) return paths.includes(file);
    // Go, Cargo and compiled tests name no file of the repository, so the title has to tell.
    const declared =
      title
        .split(/ > |::/)
        .at(-1)
        ?.replace(/[/[(].*/, '') ?? '';
    return texts.includes(declared) || (outcome === 'failed' && !onBase.has(name));
  });
}

export interface Outcome {
  /** Null when the command gave only an exit code. */
  counts: TestCounts | null;
  failures: GateFailure[];
  tests: TestResult[];
}

/** Tests written apart from the change pass only in full: none fails, none is skipped, and at least one ran. */
export async function requireFullPass(
  gate: 'checker' | 'hidden',
  paths: string[],
  site: Site,
  run: TestRun,
  base: BaseRun,
): Promise<Outcome> {
  const tests = await resultsFrom(paths, site, run, base);
  const unpassed = tests
    .filter(({ outcome }) => outcome !== 'passed')
    .map((test) =>
      test.outcome === 'skipped'
        ? { ...test, message: 'It was skipped, and every one of these tests must run.' }
        : test,
    );
  const failures = await explainFailures(gate, unpassed, run.output, site.tree);
  const fault =
    faultOf(run, site.timeoutMs) ?? (run.report && tests.length === 0 ? `No test in ${paths.join(', ')} ran.` : null);
  if (fault) failures.push(commandFailure(gate, run, fault));
  return { counts: run.report && countTests(tests), failures, tests };
}
