/** What a month's ticket dollars can be broken down by, besides the day. */
export const BREAKDOWNS = ['repository', 'requester', 'label', 'phase', 'role', 'model', 'round'] as const;
export type Breakdown = (typeof BREAKDOWNS)[number];

/** Single figures that open onto their tickets. */
const FIGURES = [
  'all',
  'measured',
  'estimated',
  'cache_saved',
  'finished',
  'merged',
  'abandoned',
  'invalid_output',
  'interrupted',
  'later_rounds',
  'without_code',
] as const;

export const SLICES = [...FIGURES, 'day', ...BREAKDOWNS] as const;

/** A figure, or one row of a breakdown, which `key` names. */
export interface Slice {
  slice: (typeof SLICES)[number];
  key: string;
}
