import { plural } from '@capstan/core/plural';
import type { ResultOf } from '../experiments/results.ts';
import { listOf, type CostOf, type Figure, type Finished, type Report } from './report.ts';
import { pairedDifference, rate } from './statistics.ts';
import { STAGE_NAMES, textOf } from './words.ts';

type Trial = Finished<ResultOf<'composition'>>;

export function compositionReport(trials: Trial[], costOf: CostOf): Report {
  const gaveUp = (trial: Trial) => trial.endedAt === 'gave_up';
  const isGood = (trial: Trial) => !gaveUp(trial) && trial.right;
  const isBad = (trial: Trial) => !gaveUp(trial) && !trial.right;
  const firstRight = ({ firstRight: right }: Trial) => right;
  const share = (holds: (trial: Trial) => boolean) => rate(trials.map(holds));
  const count = (holds: (trial: Trial) => boolean): Figure => ({ kind: 'count', count: trials.filter(holds).length });
  const stage = (at: Trial['endedAt']) => ({
    name: STAGE_NAMES[at],
    figures: [
      count((trial) => trial.endedAt === at && trial.right),
      count((trial) => trial.endedAt === at && !trial.right),
      count((trial) => trial.endedAt === at && isGood(trial) && !trial.firstRight),
      count((trial) => trial.endedAt === at && !isGood(trial) && trial.firstRight),
      at === 'gave_up' ? null : costOf(at),
    ],
  });
  const gain = pairedDifference(trials.map((trial) => [isGood(trial), trial.firstRight]));
  const unchecked = trials.filter(({ checkerTests }) => checkerTests === 0).length;

  return {
    conclusions: [
      `Against a single shot, the share of tasks with right code handed in changed by ${textOf(gain)}.`,
      ...(unchecked > 0 ? [`The checker gave no usable test for ${plural(unchecked, 'task')}.`] : []),
    ],
    tables: [
      {
        title: 'Outcomes',
        note: 'Scored by the hidden tests, which no stage saw.',
        columns: ['Right code', 'Wrong code', 'Gave up', 'Cost'],
        rows: [
          {
            name: 'Single shot',
            figures: [share(firstRight), share((trial) => !trial.firstRight), null, costOf('first_attempt')],
          },
          {
            name: 'Composition',
            figures: [
              ...[isGood, isBad, gaveUp].map(share),
              costOf('first_attempt', 'checker_tests', 'feedback', 'candidates'),
            ],
          },
        ],
      },
      {
        title: 'Stages',
        note: 'Where each task ended, and what that gained or lost against its first attempt. A task that was given up is scored by its best attempt.',
        columns: ['Right', 'Wrong', 'Gained', 'Lost', 'Cost'],
        rows: [
          { name: 'Checker’s tests', figures: [null, null, null, null, costOf('checker_tests')] },
          ...(['first_attempt', 'feedback', 'candidates', 'gave_up'] as const).map(stage),
        ],
      },
    ],
    lists: [...listOf('Wrong code handed in', trials.filter(isBad)), ...listOf('Given up', trials.filter(gaveUp))],
  };
}
