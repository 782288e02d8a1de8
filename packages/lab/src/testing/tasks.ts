import { readTasks } from '../files/tasks.ts';

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
export const fileOf = (text, name = 'tasks.jsonl') => ({ name, bytes: Buffer.from(text) });

/** Tasks of the project's own: to multiply by 2, by 3 and so on. */
export const multiplyTasks = (count) =>
  Array.from({ length: count }, (_, index) => ({
    task_id: `Times/${index + 2}`,
    prompt: `"""\nMultiply a number by ${index + 2}.\nassert times(1) == ${index + 2}\n"""\n`,
    entry_point: 'times',
    canonical_solution: `def times(n):\n    return n * ${index + 2}\n`,
    base_input: [[1], [5]],
    plus_input: [[5], [0], [-101]],
    atol: 0,
  }));

export const taskOf = (fields) => readTasks(fileOf(jsonLines([{ ...multiplyTasks(1)[0], ...fields }])))[0];
