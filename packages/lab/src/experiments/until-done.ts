import { afterGateFailure, type Caps, type GateStreak } from '@capstan/core';
import type { Test } from '../grader/answer-key.ts';
import type { Failure } from '../grader/judge.ts';
import type { Apparatus, Ask, Question } from './apparatus.ts';
import { retry } from './questions.ts';
import { codeIn } from './replies.ts';

export interface Attempt {
  code: string;
  failures: Failure[];
}

/** Asks for code, and runs the gate on it. */
export async function attempt(apparatus: Apparatus, ask: Ask, gate: Test[], question: Question): Promise<Attempt> {
  const code = codeIn(await ask(question), apparatus.task.entryPoint);
  return { code, failures: await apparatus.failuresOn(gate, code) };
}

interface Loop {
  stage: 'control' | 'feedback';
  gate: Test[];
  caps: Pick<Caps, 'gateStreak' | 'candidates'>;
  /** What the next attempt is told of a failed one. */
  tell(failures: Failure[]): string[];
}

/** Tries again for as long as the rule that tickets follow says so. `next` is what that rule wants instead. */
export async function untilDone(apparatus: Apparatus, ask: Ask, first: Attempt, loop: Loop) {
  const streak: GateStreak = [];
  for (let last = first; ;) {
    if (last.failures.length === 0) return { last, next: 'done' as const };
    streak.push(last.failures.map(({ call }) => call).sort());
    const next = afterGateFailure(streak, false, loop.caps);
    if (next !== 'retry') return { last, next };
    const question = retry(apparatus.task, loop.stage, streak.length + 1, last.code, loop.tell(last.failures));
    last = await attempt(apparatus, ask, loop.gate, question);
  }
}
