import type { Apparatus, Ask } from './apparatus.ts';
import { checkerTests, firstAttempt, modelReview, statedConfidence } from './questions.ts';
import { approvalIn, codeIn, confidenceIn } from './replies.ts';
import { CONFIDENT, isRight, type ResultOf } from './results.ts';

/** Puts one candidate before each judge, and then before the hidden tests. */
export async function checkerTrial(apparatus: Apparatus, ask: Ask, given: string | null): Promise<ResultOf<'checker'>> {
  const { task } = apparatus;
  const code = given ?? codeIn(await ask(firstAttempt(task)), task.entryPoint);
  const confidence = confidenceIn(await ask(statedConfidence(task, code)));
  const review = approvalIn(await ask(modelReview(task, code)));
  const tests = await apparatus.testsFrom(await ask(checkerTests(task)));
  const score = await apparatus.score(code);
  return {
    kind: 'checker',
    right: isRight(score),
    failure: score.failure,
    accepted: {
      trust: true,
      confidence: confidence === null ? null : confidence >= CONFIDENT,
      review,
      checker_tests: tests.length === 0 ? null : (await apparatus.failuresOn(tests, code)).length === 0,
    },
  };
}
