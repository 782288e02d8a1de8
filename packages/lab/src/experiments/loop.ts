import type { Failure } from '../grader/judge.ts';
import type { Apparatus, Ask } from './apparatus.ts';
import { firstAttempt } from './questions.ts';
import type { ResultOf } from './results.ts';
import { attempt, untilDone } from './until-done.ts';

const THREE_ATTEMPTS = { gateStreak: 3, candidates: 0 };

/** All that a plain `assert` says when it fails. */
const BARE_FAILURE = 'AssertionError';

const hasValues = (told: string) => /^Expected: .*^Actual: /ms.test(told);

/** One first attempt, and from it two loops: one is told only to try again, the other also what failed. */
export async function loopTrial(apparatus: Apparatus, ask: Ask, stripValues: boolean): Promise<ResultOf<'loop'>> {
  const gate = apparatus.key.base;
  const first = await attempt(apparatus, ask, gate, firstAttempt(apparatus.task));
  const told: string[] = [];

  function tell(failures: Failure[]): string[] {
    const texts = failures.map(({ feedback }) => (stripValues ? BARE_FAILURE : feedback));
    told.push(...texts);
    return texts;
  }

  const arm = { gate, caps: THREE_ATTEMPTS };
  const control = await untilDone(apparatus, ask, first, { ...arm, stage: 'control', tell: () => [] });
  const feedback = await untilDone(apparatus, ask, first, { ...arm, stage: 'feedback', tell });
  return {
    kind: 'loop',
    single: await apparatus.score(first.code),
    control: await apparatus.score(control.last.code),
    feedback: await apparatus.score(feedback.last.code),
    signal: { given: told.length, empty: told.filter((text) => !hasValues(text)).length },
  };
}
