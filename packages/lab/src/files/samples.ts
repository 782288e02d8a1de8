import { z } from 'zod';
import { LabInputError, readJsonLines, type LabFile } from './json-lines.ts';
import { completed, taskId, type Task } from './tasks.ts';

const code = z.string('expected Python code').nullish();

const lineSchema = z
  .object({ task_id: taskId, solution: code, completion: code }, 'expected one JSON object on each line')
  .refine(({ solution, completion }) => (solution ?? completion) != null, 'expected a `solution` or a `completion`');

export interface Sample {
  task: Task;
  code: string;
}

/** In the file's order. A task may have any number of samples. */
export function readSamples(file: LabFile, tasks: Task[]): Sample[] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  return readJsonLines(file, lineSchema).map(({ record: { task_id: id, solution, completion }, line }) => {
    const task = byId.get(id);
    if (task) return { task, code: solution ?? completed(task.prompt, completion ?? '') };
    throw new LabInputError(
      `${file.name}, line ${line}: the data set has no task ${id}. Give the version that the samples were written for, or remove the line.`,
    );
  });
}
