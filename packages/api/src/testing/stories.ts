import { blocker, type Behaviour } from '@capstan/core/simulation/world';

/** One blocker comes back in every round, beside one that is new each time. The design grows by a line a round. */
export const NEVER_SATISFIED: Behaviour = {
  design: ({ round }) => ({
    document: Array.from({ length: round }, (_, i) => `Point ${i + 1}`).join('\n'),
    readSet: [{ path: `src/round-${round}.js` }],
    responses: round > 1 ? [{ finding: 'D1', action: 'disputed', note: 'It is handled.' }] : [],
  }),
  review: ({ subject, round }) =>
    subject === 'design' ? { findings: [blocker('Always wrong'), blocker(`Wrong in round ${round}`)] } : undefined,
};

export const KEY_REFUSED: Behaviour = {
  plan: () => ({ fails: { kind: 'provider', detail: 'The key was refused.', shared: 'key' } }),
};
