import { availableParallelism, totalmem } from 'node:os';
import pLimit from 'p-limit';
import type { Sample } from '../files/samples.ts';
import type { Task } from '../files/tasks.ts';
import { answerKeyOf } from './answer-key.ts';
import { judge, type Judgement } from './judge.ts';
import { MEMORY_BYTES, type Python } from './python.ts';

export interface Grade {
  task_id: string;
  base: Judgement['status'];
  plus: Judgement['status'];
  /** On the first failure. Empty for a pass. */
  feedback: string;
}

/** Grades samples side by side, and gives the results in their order. */
export async function gradeSamples(
  python: Python,
  home: string,
  samples: Sample[],
  onGraded: (count: number) => void = () => {},
): Promise<Grade[]> {
  const limit = pLimit(Math.min(availableParallelism(), Math.ceil(totalmem() / MEMORY_BYTES) + 1));
  const failed = new AbortController();
  const firstRuns = new Map<Task, Promise<unknown>>();
  let graded = 0;

  async function grade({ task, code }: Sample): Promise<Grade> {
    const { signal } = failed;
    // A task's other samples wait for the first one's answer key, and then read it from the cache.
    const reading = Promise.resolve(firstRuns.get(task)).then(() => answerKeyOf(python, home, task, signal));
    firstRuns.set(
      task,
      Promise.allSettled([reading]).then(() => {}),
    );
    const { view, ...suites } = await reading;
    const { base, plus } = await judge(python, { task, view, code, suites, everyFailure: false, signal });
    onGraded(++graded);
    const feedback = (base.failures[0] ?? plus.failures[0])?.feedback ?? '';
    return { task_id: task.id, base: base.status, plus: plus.status, feedback };
  }

  try {
    return await Promise.all(samples.map((sample) => limit(grade, sample)));
  } finally {
    limit.clearQueue();
    failed.abort();
  }
}
