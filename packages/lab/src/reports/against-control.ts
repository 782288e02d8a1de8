import { plural } from '@capstan/core/plural';
import type { Signal } from '../experiments/results.ts';
import { listOf, type FigureOf, type Finished, type Report } from './report.ts';
import { textOf } from './words.ts';

const SIGNIFICANT = 0.05;

/** Whether feedback beat the control and, if it did not, whether it had anything to say. */
export function againstControl(difference: FigureOf<'difference'>, signals: Signal[]): string[] {
  const given = signals.reduce((sum, signal) => sum + signal.given, 0);
  const empty = signals.reduce((sum, signal) => sum + signal.empty, 0);
  if (given === 0) return ['Nothing failed, so nothing was fed back and the arms cannot differ. Try harder tasks.'];

  const { gained, lost, p } = difference;
  const tally = `${textOf(difference)}. It won ${plural(gained, 'trial')} and lost ${lost}.`;
  if (gained > lost && p < SIGNIFICANT) return [`Feedback beat the control by ${tally}`];
  const standing =
    gained > lost
      ? 'Feedback is ahead of the control, but by no more than chance could give'
      : 'Feedback did no better than the control';
  const signal =
    empty * 2 >= given
      ? `The signal was empty: ${empty} of the ${given} failures that were fed back named no values, so they said little more than “try again”.`
      : `The signal was not empty: ${given - empty} of the ${given} failures that were fed back named their values.`;
  return [`${standing}: ${tally}`, signal];
}

/** The trials on which the arms differ. */
export function mendedByOneArm(trials: Finished<{ control: boolean; feedback: boolean }>[]): Report['lists'] {
  const byFeedback = trials.filter(({ control, feedback }) => feedback && !control);
  const byControl = trials.filter(({ control, feedback }) => control && !feedback);
  return [...listOf('Mended only with feedback', byFeedback), ...listOf('Mended only by trying again', byControl)];
}
