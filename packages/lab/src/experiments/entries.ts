import { LabInputError, type LabFile } from '../files/json-lines.ts';
import { readSamples } from '../files/samples.ts';
import { readTasks, type Task } from '../files/tasks.ts';
import { MOST_TRIALS, type TaskSpec } from './spec.ts';
import { splitOf } from './split.ts';

/** What one trial starts from. `code` is a candidate that the user gave. */
export interface Entry {
  task: Task;
  code: string | null;
}

export function entriesOf({ split, seed, limit }: TaskSpec, dataset: LabFile, samples: LabFile | null): Entry[] {
  const tasks = readTasks(dataset);
  const places = new Map(splitOf(tasks, split, seed).map((task, place) => [task, place]));
  const placeOf = ({ task }: Entry) => places.get(task) ?? -1;
  const pool: Entry[] = samples ? readSamples(samples, tasks) : tasks.map((task) => ({ task, code: null }));
  const entries = pool
    .filter((entry) => placeOf(entry) >= 0)
    .toSorted((a, b) => placeOf(a) - placeOf(b))
    .slice(0, limit ?? undefined);
  if (entries.length > MOST_TRIALS) {
    throw new LabInputError(`That makes ${entries.length} trials. Give a limit of ${MOST_TRIALS} or fewer.`);
  }
  if (entries.length > 0) return entries;
  throw new LabInputError(`Nothing in ${(samples ?? dataset).name} falls in this split. Choose the split \`all\`.`);
}
