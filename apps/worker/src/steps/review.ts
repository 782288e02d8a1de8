import { baseOf, recorded, type StepHandler } from './context.ts';
import { takeTurn } from './turn.ts';

export const review: StepHandler<'review'> = async (context, step) => {
  const commit =
    step.subject === 'design' ? baseOf(context).commit : recorded(context.state.attempt?.gates, 'gate result').commit;
  const turn = await takeTurn(context, step, `${step.subject}-reviewer`, commit);
  return 'failure' in turn ? turn : { findings: turn.submission.findings, unseen: turn.unseen };
};
