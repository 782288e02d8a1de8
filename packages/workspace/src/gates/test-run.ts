import { lstat, mkdtemp, readdir, readFile, realpath } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { shellWord } from '../shell-word.ts';
import type { Tree } from '../detect/tree.ts';
import { exists } from '../disk/files.ts';
import type { Checkout, RunResult } from '../index.ts';
import { readRun } from '../reports/read-report.ts';
import { installRecorders } from '../reports/recorders.ts';
import { unreadable, type Report } from '../reports/report.ts';
import { cleanerOf, type Bench } from './bench.ts';

export const OUTPUT_LIMIT = 16_000_000;
const REPORTS_LIMIT_BYTES = 100_000_000;
const MAVEN_REPORTS = '**/target/*-reports/TEST-*.xml';
const MAVEN_WENT_ON = /^\[ERROR\] There (are test failures|was a timeout)|^\[ERROR\] Tests run: /m;
/** How Jest, Vitest and pytest-cov put it. They have one exit code for this and for a failed test. */
const COVERAGE_MISSED =
  /^(Jest: .*threshold.* not met|Jest: .*does not meet|ERROR: Coverage .* does not meet|FAIL Required test coverage)/m;

/** A checkout in which tests are run. */
export interface TestSite {
  bench: Bench;
  checkout: Checkout;
  tree: Tree;
  timeoutMs: number;
}

/** With `go-on`, a failed test neither stops the command nor sets its exit code, as far as the recorders can see to it. */
export type RunMode = 'record' | 'go-on';

export interface TestRun extends RunResult {
  command: string;
  /** Null when the runner gave no result for each test. */
  report: Report | null;
  /** A runner passed over its failures, so the exit code is that of the rest of the command. */
  wentOn?: boolean;
}

/** Runs a test command and gathers its result for each test, from whatever the runner offers. */
export async function runTests(
  { bench, checkout, tree, timeoutMs }: TestSite,
  command: string,
  mode: RunMode = 'record',
): Promise<TestRun> {
  const { settings, signal } = bench;
  const folder = await mkdtemp(join(await realpath(checkout.scratch.host), 'run-'));
  await installRecorders(folder);
  // A repository that writes its own report is run exactly as it is.
  const isRecorded = !settings.report || (command !== settings.test && command !== settings.quickTest);
  const glob = settings.report ?? (tree.has('pom.xml') ? MAVEN_REPORTS : '');
  const script = join(checkout.scratch.sandbox, basename(folder), 'run.sh');
  const words = ['bash', script, command, glob, isRecorded ? mode : 'plain'];
  const run = await checkout.run(words.map(shellWord).join(' '), {
    timeoutMs,
    signal,
    services: true,
    outputLimit: OUTPUT_LIMIT,
  });
  signal.throwIfAborted();

  const root = `${checkout.sandboxRoot}/`;
  const clean = cleanerOf(bench);
  const tidy = (text: string) => clean(text.replaceAll(`file://${root}`, '').replaceAll(root, ''));
  const output = tidy(run.output);
  const files = await readWritten(join(folder, 'results'), /\.report$/);
  const journals = await readWritten(join(folder, 'results'), /\.jsonl$/);

  let report =
    files && journals
      ? readRun({ files, journals, output }, !!settings.report)
      : unreadable('The reports are over 100 MB.');
  if (settings.report && command === settings.test && files?.length === 0) {
    report = unreadable(`The run wrote no report at ${settings.report}.`);
  }
  const tests = report?.tests.map(({ name, file, title, message, ...test }) => ({
    ...test,
    name: tidy(name).slice(0, 500).toWellFormed(),
    file: file && tidy(file).replace(/^\.\//, ''),
    title: tidy(title).slice(0, 500).toWellFormed(),
    message: message && tidy(message),
  }));
  const mavenWentOn = isRecorded && mode === 'go-on' && MAVEN_WENT_ON.test(output);
  const wentOn = mavenWentOn || (await exists(join(folder, 'went-on')));
  // A failure that was passed over and is in no report, say because the output was redirected, must not be lost.
  const isUnreported = wentOn && (!tests?.some(({ outcome }) => outcome === 'failed') || COVERAGE_MISSED.test(output));
  return {
    ...run,
    exitCode: isUnreported && run.exitCode === 0 ? 1 : run.exitCode,
    wentOn,
    command,
    output,
    report: report && { tests: tests ?? [], fault: report.fault && tidy(report.fault) },
  };
}

/** Null past the size limit. The tests could write here too, so links and special files are left unread. */
async function readWritten(folder: string, names: RegExp): Promise<string[] | null> {
  if ((await realpath(folder).catch(() => null)) !== folder) return [];
  const texts: string[] = [];
  let bytes = 0;
  for (const name of (await readdir(folder)).filter((entry) => names.test(entry)).toSorted()) {
    const stats = await lstat(join(folder, name));
    bytes += stats.size;
    if (bytes > REPORTS_LIMIT_BYTES) return null;
    if (stats.isFile()) texts.push(await readFile(join(folder, name), 'utf8'));
  }
  return texts;
}
