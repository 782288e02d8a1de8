import { JUDGES, type Result, type Score } from '../experiments/results.ts';
import { JUDGE_NAMES, STAGE_NAMES } from './words.ts';

const passes = (passed: boolean) => (passed ? 'passes' : 'fails');
const rightness = (right: boolean) => (right ? 'right' : 'wrong');
const scoreText = ({ visible, hidden }: Score) =>
  `${passes(visible)} the tests fed back${hidden === null ? '' : `, ${passes(hidden)} the others`}`;

/** One trial's result, as facts by name. */
export function outcomeOf(result: Result | null): Record<string, string> {
  if (!result) return { Result: 'none yet' };
  switch (result.kind) {
    case 'loop':
      return {
        'Single shot': scoreText(result.single),
        'Try again': scoreText(result.control),
        'Real feedback': scoreText(result.feedback),
      };
    case 'checker': {
      const said = (accepted: boolean | null) => (accepted === null ? 'no answer' : accepted ? 'accepts' : 'rejects');
      return {
        'By the hidden tests': [rightness(result.right), result.failure].filter(Boolean).join('\n'),
        ...Object.fromEntries(JUDGES.map((judge) => [JUDGE_NAMES[judge], said(result.accepted[judge])])),
      };
    }
    case 'composition':
      return {
        'First attempt': rightness(result.firstRight),
        'Ended at': STAGE_NAMES[result.endedAt],
        'Best attempt': rightness(result.right),
        'Checker’s tests': String(result.checkerTests),
      };
    case 'replay':
      return {
        'Try again': `${passes(result.control)} the gates`,
        'Real feedback': `${passes(result.feedback)} the gates`,
      };
    case 'skipped':
      return { Skipped: result.why };
  }
}
