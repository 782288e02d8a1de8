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

const PROGRESS_EVERY = 50;

/** Grades samples side by side, and gives the results in their order. */
export async function gradeSamples(
  python: Python,
  home: string,
  samples: Sample[],
  progress: (line: string) => void = () => {},
): Promise<Grade[]> {
  const limit = pLimit(Math.min(availableParallelism(), Math.ceil(totalmem() / MEMORY_BYTES) + 1));
  const failed = new AbortController();
  const { signal } = failed;

  function each<Item, Result>(verb: string, items: Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
    let done = 0;
    const counted = async (item: Item) => {
      const result = await work(item);
      if (++done % PROGRESS_EVERY === 0) progress(`${verb} ${done} of ${items.length}.`);
      return result;
    };
    return Promise.all(items.map((item) => limit(counted, item)));
  }

  async function weigh(task: Task): Promise<[Task, number]> {
    const { base, plus } = await answerKeyOf(python, home, task, signal);
    return [task, [...base, ...plus].reduce((sum, { referenceSeconds }) => sum + referenceSeconds, 0)];
  }

  async function grade({ task, code }: Sample): Promise<Grade> {
    const { view, ...suites } = await answerKeyOf(python, home, task, signal);
    const { base, plus } = await judge(python, { task, view, code, suites, everyFailure: false, signal });
    const feedback = (base.failures[0] ?? plus.failures[0])?.feedback ?? '';
    return { task_id: task.id, base: base.status, plus: plus.status, feedback };
  }

  try {
    const seconds = new Map(await each('Prepared', [...new Set(samples.map(({ task }) => task))], weigh));
    const weightOf = ({ task }: Sample) => seconds.get(task) ?? 0;
    // Slowest first: one task may take as long as all the others together.
    const queue = [...samples.entries()].toSorted(([, a], [, b]) => weightOf(b) - weightOf(a));
    const grades: Grade[] = [];
    await each('Graded', queue, async ([index, sample]) => (grades[index] = await grade(sample)));
    return grades;
  } finally {
    limit.clearQueue();
    failed.abort();
  }
}
