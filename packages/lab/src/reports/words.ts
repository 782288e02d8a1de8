import { plural } from '@capstan/core/plural';
import { usd } from '@capstan/core/money/display';
import { CONFIDENT } from '../experiments/results.ts';
import type { ExperimentKind, Spec } from '../experiments/spec.ts';
import type { Figure } from './report.ts';

export const QUESTIONS: Record<ExperimentKind, string> = {
  loop: 'Does real feedback mend more code than “try again”?',
  checker: 'How often does each way of judging pass wrong code, or reject right code?',
  composition: 'What do the loop, fresh candidates and the checker achieve together?',
  replay: 'On a repository’s own past gate failures, does real feedback beat “try again”?',
};

export const JUDGE_NAMES = {
  trust: 'Trust the author',
  confidence: `Stated confidence of ${CONFIDENT}%`,
  review: 'Model review',
  checker_tests: 'Tests from the specification',
};

export const STAGE_NAMES = {
  first_attempt: 'First attempt',
  feedback: 'Loop',
  candidates: 'Fresh candidates',
  gave_up: 'Gave up',
};

export const SPLIT_NAMES = { development: 'development split', held_out: 'held-out split', all: 'all tasks' };

export const subjectOf = (spec: Spec): string =>
  spec.kind === 'replay' ? spec.repository : `${spec.dataset}, ${SPLIT_NAMES[spec.split]}, seed ${spec.seed}`;

export function modelsOf(spec: Spec, scripted: boolean): string {
  if (scripted) return 'a script';
  if ('checkerModel' in spec) return `${spec.model}, checked by ${spec.checkerModel}`;
  return spec.model ?? 'each ticket’s own';
}

const percent = (share: number) => (share * 100).toFixed(1);
const points = (share: number) => `${share > 0 ? '+' : ''}${percent(share)}`;

/** A figure as its headline and its detail. */
export function wordsOf(figure: Figure): [headline: string, detail: string] {
  if (figure.kind === 'count') return [String(figure.count), ''];
  if (figure.kind === 'cost') {
    return [usd(figure.usd), plural(figure.calls, 'call')];
  }
  const { share, low, high, of } = figure;
  if (share === null) return ['–', 'none to count'];
  if (figure.kind === 'rate')
    return [`${percent(share)}%`, `${figure.count} of ${of}; ${percent(low)} to ${percent(high)}`];
  const p = figure.p < 0.001 ? 'p < 0.001' : `p = ${figure.p.toFixed(3)}`;
  return [`${points(share)} points`, `${points(low)} to ${points(high)}; ${p}`];
}

export function textOf(figure: Figure): string {
  const [headline, detail] = wordsOf(figure);
  return detail ? `${headline} (${detail})` : headline;
}
