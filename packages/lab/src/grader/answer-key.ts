import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { cachedFile } from '../cached-file.ts';
import { LabInputError } from '../files/json-lines.ts';
import type { Task } from '../files/tasks.ts';
import { whatHappened } from './feedback.ts';
import { runHarness, type Outcome, type View } from './harness.ts';
import { PROGRAMS, runPython, type Python } from './python.ts';
import { showCall } from './show.ts';
import type { Value } from './value.ts';

const REFERENCE_SECONDS = 600;
const READING_MS = 300_000;
const MOST_ASSERTIONS = 200;

export interface Test {
  /** As Python source. */
  call: string;
  /** Marshalled, for the harness. */
  arguments: string;
  expected: Value;
  /** Answers under another fair reading of the task. */
  alsoAccepted: Value[];
  referenceSeconds: number;
}

/** Nothing of it but the arguments ever enters a sandbox with a candidate. */
export interface AnswerKey {
  view: View;
  base: Test[];
  plus: Test[];
}

interface Input {
  arguments: string;
  shown: Value[];
  accepted: Value[];
}

/** What the reference solution gives for each input. It is run once for a task and a version of Python. */
export async function answerKeyOf(python: Python, home: string, task: Task, signal?: AbortSignal): Promise<AnswerKey> {
  const name = createHash('sha256')
    .update(JSON.stringify([task.line, python.version, PROGRAMS]))
    .digest('hex');
  const make = async () => Buffer.from(JSON.stringify(await runReference(python, task, signal)));
  return JSON.parse(String(await cachedFile(join(home, 'lab', 'expected', `${name}.json`), make))) as AnswerKey;
}

/** A checker's `assert name(literals) == literal` lines, as tests. They are read, never run. */
export async function assertedTests(python: Python, task: Task, text: string, signal?: AbortSignal): Promise<Test[]> {
  const lines = text.split('\n').filter((line) => /^\s*assert\b/.test(line));
  const { asserted } = await readInputs(python, task, lines.slice(0, MOST_ASSERTIONS), signal);
  return asserted.map((input) => testOf(task, { ...input, accepted: [] }, input.accepted[0] ?? null, 0));
}

async function runReference(python: Python, task: Task, signal?: AbortSignal): Promise<AnswerKey> {
  const { view, base, plus } = await readInputs(python, task, [], signal);
  const inputs = [...base, ...plus];
  const outcomes: Outcome[] = [];
  const suite = {
    calls: inputs.map((input) => ({ arguments: input.arguments, seconds: REFERENCE_SECONDS / 10 })),
    seconds: REFERENCE_SECONDS,
    observer: (outcome: Outcome) => outcomes.push(outcome) > 0 && outcome.kind !== 'returned',
  };
  const job = { code: task.reference, entryPoint: task.entryPoint, view, loadSeconds: REFERENCE_SECONDS / 10 };
  await runHarness(python, { ...job, suites: [suite] }, signal);

  const tests = inputs.map((input, index) => {
    const outcome = outcomes[index] ?? { kind: 'ended', why: 'exit' };
    if (outcome.kind === 'returned') return testOf(task, input, outcome.value, outcome.seconds);
    throw new LabInputError(
      `The reference solution of ${task.id} fails on ${showCall(task.entryPoint, input.shown)}: it ${whatHappened(outcome, task.reference)}. Mend or remove that task.`,
    );
  });
  return { view, base: tests.slice(0, base.length), plus: tests.slice(base.length) };
}

const testOf = (task: Task, input: Input, expected: Value, referenceSeconds: number): Test => ({
  call: showCall(task.entryPoint, input.shown),
  arguments: input.arguments,
  expected,
  alsoAccepted: input.accepted,
  referenceSeconds,
});

async function readInputs(python: Python, task: Task, assertions: string[], signal?: AbortSignal) {
  const lines: string[] = [];
  const result = await runPython(python, {
    program: 'inputs',
    request: { line: task.line, assertions },
    readers: [(line) => lines.push(line) > 0],
    timeoutMs: READING_MS,
    signal,
  });
  if (lines[0]) return JSON.parse(lines[0]) as { view: View } & Record<'base' | 'plus' | 'asserted', Input[]>;
  const reason = result?.output.trim().split('\n').at(-1) || 'they are too large';
  throw new LabInputError(`Python cannot read the inputs of ${task.id} (${reason}). Mend or remove that task.`);
}
