import type { SettingsLayer } from '@capstan/core';
import { edit, read, run, search, submit } from '@capstan/demo';
import { partOf, type Dialect, type Job } from './parts.ts';
import { playing } from './stage.ts';

export const CAPSTAN: Dialect = { read, search, edit, run, finish: (result) => submit(result) };

/** The path that the peers are taken along, with room for as many rounds as a job asks for. */
export const FULL_LANE: SettingsLayer = {
  lane: 'full',
  checker: false,
  caps: { designStreak: 100, designCeiling: 100, authorTurns: 200 },
};

export const capstanScript = (job: Job) => playing((call) => partOf(job, CAPSTAN, call, call));

/** A plan that ends its ticket's work at once. */
export const NO_CHANGE = { document: 'Nothing to do.', readSet: [], noChange: 'It is already so.' };
