import type { Slice } from '@capstan/core/money/slices';

/** The same words on a figure and on the page of its tickets. */
export const SLICE_NAMES: Record<Slice['slice'], string> = {
  all: 'All tickets',
  measured: 'Measured',
  estimated: 'Estimated',
  cache_saved: 'Saved by the cache',
  finished: 'Finished tickets',
  merged: 'Merged pull requests',
  abandoned: 'Given up or cancelled',
  invalid_output: 'Invalid output',
  interrupted: 'Interrupted calls',
  later_rounds: 'Later rounds',
  without_code: 'Much spent, no code',
  day: 'Day',
  repository: 'Repository',
  requester: 'Requester',
  label: 'Label',
  phase: 'Phase',
  role: 'Role',
  model: 'Model',
  round: 'Round',
};
