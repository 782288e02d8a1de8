import { plural } from '@capstan/core/plural';
import { familyOf } from '@capstan/agent/providers/index';
import { JUDGES, type ResultOf } from '../experiments/results.ts';
import type { SpecOf } from '../experiments/spec.ts';
import { listOf, type CostOf, type Finished, type Report } from './report.ts';
import { rate } from './statistics.ts';
import { JUDGE_NAMES } from './words.ts';

export function checkerReport(
  trials: Finished<ResultOf<'checker'>>[],
  costOf: CostOf,
  models: Pick<SpecOf<'checker'>, 'model' | 'checkerModel'> | null,
): Report {
  const right = trials.filter((trial) => trial.right);
  const wrong = trials.filter((trial) => !trial.right);
  const sameFamily = models && familyOf(models.model) === familyOf(models.checkerModel);
  const fooledAll = wrong.filter(({ accepted }) => JUDGES.every((judge) => accepted[judge]));

  return {
    conclusions: [
      `By the hidden tests, the pool has ${right.length} right and ${plural(wrong.length, 'wrong candidate')}.`,
      right.length > 0 && wrong.length > 0
        ? `Every judge accepted ${fooledAll.length} of the wrong ones.`
        : 'Judges can be compared only on a pool of both kinds. Try more tasks, or give a file of samples.',
      ...(sameFamily ? ['The checker is of the author’s family, so they may share a misreading. Try another.'] : []),
    ],
    tables: [
      {
        title: 'Judges',
        note: 'False accepts are a share of the wrong candidates, and false rejects of the right ones. A reply with no usable answer rejects.',
        columns: ['False accepts', 'False rejects', 'No answer', 'Cost'],
        rows: JUDGES.map((judge) => ({
          name: JUDGE_NAMES[judge],
          figures: [
            rate(wrong.map(({ accepted }) => accepted[judge] === true)),
            rate(right.map(({ accepted }) => accepted[judge] !== true)),
            { kind: 'count', count: trials.filter(({ accepted }) => accepted[judge] === null).length },
            costOf(judge),
          ],
        })),
      },
    ],
    lists: JUDGES.toReversed().flatMap((judge) =>
      listOf(
        `False accepts: ${JUDGE_NAMES[judge].toLowerCase()}`,
        wrong.filter(({ accepted }) => accepted[judge]),
      ),
    ),
  };
}
