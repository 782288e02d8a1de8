import { readSamples } from '@capstan/lab/files/samples';
import { readTasks } from '@capstan/lab/files/tasks';
import { fetchRelease } from '@capstan/lab/files/download';
import { MBPP_PLUS } from '@capstan/lab/files/official';
import { gradeSamples, type Grade } from '@capstan/lab/grader/grade';
import { findPython } from '@capstan/lab/grader/python';
import { followProxyVariables } from '@capstan/workspace/proxy';
import type { Command } from 'commander';
import { indented, oneLine, paragraphs } from '../client/text.ts';
import { print, progress } from '../output.ts';
import { openHome } from '../stack/home.ts';
import { OFFICIAL, readLabFile } from './files.ts';

export function register(parent: Command): void {
  parent
    .command('grade')
    .description('judge solutions on hidden tests, in the sandbox; needs no stack and no model')
    .argument('<dataset>', `tasks in EvalPlus's JSON Lines, gzipped or not; or ${OFFICIAL} to download that`)
    .argument('<samples>', 'JSON Lines with task_id, and solution or completion')
    .action(async (dataset: string, samplesPath: string, _: unknown, command: Command) => {
      const home = openHome();
      if (dataset === OFFICIAL) await followProxyVariables();
      const tasks = readTasks(await (dataset === OFFICIAL ? fetchRelease(home, MBPP_PLUS) : readLabFile(dataset)));
      const samples = readSamples(await readLabFile(samplesPath), tasks);
      const python = await findPython(process.env.CAPSTAN_SANDBOX === 'none' ? 'none' : 'bubblewrap');
      const results = await gradeSamples(python, home, samples, progress);
      print(command, { results }, () => gradesText(results));
    });
}

function gradesText(results: Grade[]): string {
  const passBase = results.filter(({ base }) => base === 'pass');
  const passAll = passBase.filter(({ plus }) => plus === 'pass');
  return paragraphs(
    ...results.map(
      ({ task_id, base, plus, feedback }) =>
        feedback && `${oneLine(task_id)}: base ${base}, plus ${plus}\n${indented(feedback)}`,
    ),
    `Of ${results.length}, ${passBase.length} pass the base tests and ${passAll.length} the plus tests too.`,
  );
}
