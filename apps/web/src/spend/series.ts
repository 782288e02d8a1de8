/** The kinds of dollar that are kept apart, from the bottom of a bar to its top. */
export const SERIES = [
  { key: 'measuredUsd', name: 'Measured', colour: 'var(--color-chart-1)' },
  { key: 'estimatedUsd', name: 'Estimated', colour: 'var(--color-chart-4)' },
  { key: 'labUsd', name: 'Lab', colour: 'var(--color-chart-2)' },
] as const;
