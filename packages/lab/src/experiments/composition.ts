import { bestAttempt, DEFAULT_SETTINGS } from '@capstan/core';
import type { Apparatus, Ask } from './apparatus.ts';
import { checkerTests, firstAttempt, freshCandidate } from './questions.ts';
import { isRight, type ResultOf } from './results.ts';
import { attempt, untilDone, type Attempt } from './until-done.ts';

/** A ticket's code phase in small, under its default caps. The gate is the base tests and the checker's. */
export async function compositionTrial(apparatus: Apparatus, ask: Ask): Promise<ResultOf<'composition'>> {
  const { task, key } = apparatus;
  const { caps } = DEFAULT_SETTINGS;
  const tests = await apparatus.testsFrom(await ask(checkerTests(task)));
  const gate = [...key.base, ...tests];

  const first = await attempt(apparatus, ask, gate, firstAttempt(task));
  const { last, next } = await untilDone(apparatus, ask, first, {
    stage: 'feedback',
    gate,
    caps,
    tell: (failures) => failures.map(({ feedback }) => feedback),
  });
  const candidates: Attempt[] = [];
  while (next === 'candidates' && candidates.length < caps.candidates) {
    candidates.push(await attempt(apparatus, ask, gate, freshCandidate(task, candidates.length + 1)));
  }

  const ranked = [last, ...candidates].map((one) => ({ one, failures: one.failures.length, size: one.code.length }));
  const best = bestAttempt(ranked)?.one ?? last;
  const stage = best === first ? 'first_attempt' : best === last ? 'feedback' : 'candidates';
  return {
    kind: 'composition',
    firstRight: isRight(await apparatus.score(first.code)),
    endedAt: best.failures.length > 0 ? 'gave_up' : stage,
    right: isRight(await apparatus.score(best.code)),
    checkerTests: tests.length,
  };
}
