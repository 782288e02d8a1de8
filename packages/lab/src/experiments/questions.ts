import { fitted, tagged } from '@capstan/agent/prompt/markup';
import type { Task } from '../files/tasks.ts';
import type { Question } from './apparatus.ts';
import type { Stage } from './spec.ts';
import candidate from './text/candidate.md?raw';
import confidence from './text/confidence.md?raw';
import review from './text/review.md?raw';
import solve from './text/solve.md?raw';
import tests from './text/tests.md?raw';
import tryAgain from './text/try-again.md?raw';

export { default as SYSTEM } from './text/system.md?raw';
export const TRY_AGAIN = tryAgain.trim();

const FAILURES_LIMIT = 12_000;

function question(stage: Stage, round: number, task: Task, blocks: string[], ...instructions: string[]): Question {
  const about = tagged('task', task.prompt, { function: task.entryPoint });
  return { stage, round, text: [about, ...blocks, tagged('instructions', instructions.join('\n'))].join('\n') };
}

export const firstAttempt = (task: Task) => question('first_attempt', 1, task, [], solve);

export const freshCandidate = (task: Task, number: number) =>
  question('candidates', number, task, [], candidate, solve);

/** The arms of the loop experiment differ in `failures` and in nothing else. */
export function retry(task: Task, stage: Stage, round: number, code: string, failures: string[]): Question {
  const entries = failures.map((failure) => tagged('failure', failure));
  const told = entries.length > 0 ? [fitted(entries, FAILURES_LIMIT, 'Mend these first.')] : [];
  return question(stage, round, task, [tagged('solution', code), ...told], TRY_AGAIN, solve);
}

export const statedConfidence = (task: Task, code: string) =>
  question('confidence', 1, task, [tagged('solution', code)], confidence);

export const modelReview = (task: Task, code: string) =>
  question('review', 1, task, [tagged('solution', code)], review);

export const checkerTests = (task: Task) => question('checker_tests', 1, task, [], tests);
