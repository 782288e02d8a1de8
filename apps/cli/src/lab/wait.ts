import type { Client } from '@capstan/api/client';
import { getExperiment } from '@capstan/api/contract/experiments';
import type { Command } from 'commander';
import { follow } from '../client/follow.ts';
import { print, progress } from '../output.ts';
import { experimentText, standing } from './text.ts';

const STOPPED = 3;

/** Reports an experiment's progress until it stops or finishes, then prints it and sets the exit code. */
export async function waitForExperiment(api: Client, command: Command, id: string): Promise<void> {
  let shown = '';
  progress(`If this is interrupted, \`capstan eval resume ${id}\` goes on from where it was.`);
  for await (const read of follow(api, { topic: 'experiment', id }, () => api(getExperiment, { params: { id } }))) {
    if (read.status === 'stopped' || read.status === 'finished') {
      print(command, read, () => experimentText(read));
      if (read.status === 'stopped') process.exitCode = STOPPED;
      return;
    }
    if (standing(read) !== shown) progress(`Experiment ${id}: ${(shown = standing(read))}`);
  }
}
